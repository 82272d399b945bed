package shop

import kotlin.math.max

/** The stock in one van. */
class Van(private val level: Int) {
    /** Sets some units aside for a buyer. */
    fun reserveUnits(units: Int): Int {
        return level - units
    }

    /** Gives back the units that were set aside. */
    fun releaseUnits(units: Int): Int {
        return level + units
    }

    /** Adds the units of a new delivery. */
    fun restockUnits(units: Int): Int {
        return level + units
    }

    /** Writes off the units that were damaged. */
    fun discardUnits(units: Int): Int {
        return level - units
    }

    fun process(x: Int): Int {
        val y = max(x, level)
        return y * 2
    }
}
