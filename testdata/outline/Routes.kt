@file:JvmName("Routes")

package shop.routes

import java.time.Duration as Span
import kotlin.math.*
import shop.geo.Point

const val MAX_STOPS = 0b1_0000

typealias Stops = List<Point>

/** Plans a van's day. /* Comments nest. */ */
@Suppress("unused")
class Planner
@Inject
internal constructor(private val stops: Stops) : Iterable<Point> by stops {
    private var plans = 0
        private set

    val length: Int
        get() = min(stops.size, MAX_STOPS)

    init {
        require(stops.isNotEmpty()) { "no stops in ${stops.map { "$it" }}" }
    }

    constructor(only: Point) : this(listOf(only))

    /** Orders the stops. */
    @Throws(IllegalStateException::class)
    suspend fun plan(
        limit: Span,
    ): Stops {
        fun local() = """a "raw" { string""""
        for (i in 0..<length) plans++
        return stops.nearestFirst()
    }

    companion object {
        fun empty() = Planner(emptyList())
    }
}

@Target(AnnotationTarget.CLASS)
annotation class Urgent

data class Leg(val from: Point, val to: Point)

enum class Van(val load: Int) {
    SMALL(1),
    LARGE(3) {
        override fun fits(load: Int) = true
    };

    open fun fits(load: Int) = load <= this.load
}

fun interface Toll { fun cost(leg: Leg): Int }

object Depot {
    val planner by lazy { Planner.empty() }
}

val freeRoad = object : Toll {
    override fun cost(leg: Leg) = 0
}

fun <T : Point> List<T>?.nearestFirst(): List<T> = orEmpty()

val Leg.isLoop get() = from == to

context(depot: Depot)
fun `plan the day`() {}
