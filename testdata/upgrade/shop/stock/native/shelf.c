#include <stdlib.h>

#define SHELF_SLOTS 16

struct shelf {
    int level;
};

/* Sets some units aside for a buyer. */
int reserve_units(struct shelf *shelf, int units)
{
    return shelf->level - units;
}

/* Gives back the units that were set aside. */
int release_units(struct shelf *shelf, int units)
{
    return shelf->level + units;
}

/* Adds the units of a new delivery. */
int restock_units(struct shelf *shelf, int units)
{
    return shelf->level + units;
}

/* Writes off the units that were damaged. */
int discard_units(struct shelf *shelf, int units)
{
    return shelf->level - units;
}

static int f(int x)
{
    int y = abs(x);
    return y % SHELF_SLOTS;
}
