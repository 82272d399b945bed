<?php

namespace Shop;

/** The stock of one kiosk. */
class Kiosk
{
    private int $level = 0;

    /** Sets some units aside for a buyer. */
    public function reserveUnits(int $units): int
    {
        return $this->level - $units;
    }

    /** Gives back the units that were set aside. */
    public function releaseUnits(int $units): int
    {
        return $this->level + $units;
    }

    /** Adds the units of a new delivery. */
    public function restockUnits(int $units): int
    {
        return $this->level + $units;
    }

    /** Writes off the units that were damaged. */
    public function discardUnits(int $units): int
    {
        return $this->level - $units;
    }

    private function process($x)
    {
        return $this->reserveUnits(count($x));
    }
}
