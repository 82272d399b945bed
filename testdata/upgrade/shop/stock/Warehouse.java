package shop;

import java.util.List;

/** The stock of one warehouse. */
public class Warehouse {
    private int level;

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
