package shop;

import java.util.List;

/** 東京の倉庫の在庫を管理します。商品の数を表示します。 */
public class Tokyo {
    private int level;
    // 予約された商品の数を記録します。
    private int reserved;

    /** Sets some units aside for a buyer. */
    public int reserveUnits(int units) {
        return level - units;
    }

    /** Gives back the units that were set aside. */
    public int releaseUnits(int units) {
        return level + units;
    }

    /** Adds the units of a new delivery. */
    public int restockUnits(int units) {
        return level + units;
    }

    /** Writes off the units that were damaged. */
    public int discardUnits(int units) {
        return level - units;
    }

    int process(List<Integer> x) {
        int y = x.size();
        return reserveUnits(y);
    }
}
