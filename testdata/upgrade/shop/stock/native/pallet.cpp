#include <algorithm>

namespace shop {

// The stock on one pallet.
class Pallet {
public:
    // Sets some units aside for a buyer.
    int reserveUnits(int units) const {
        return level - units;
    }

    // Gives back the units that were set aside.
    int releaseUnits(int units) const {
        return level + units;
    }

    // Adds the units of a new delivery.
    int restockUnits(int units) const {
        return level + units;
    }

    // Writes off the units that were damaged.
    int discardUnits(int units) const {
        return level - units;
    }

    int process(int x) {
        int y = std::max(x, level);
        return y;
    }

private:
    int level = 0;
};

}
