// Prices the contents of a shopping cart.

package shop
package cart

import scala.collection.mutable
import java.time.{Instant, Duration => Span, *}
import cats.syntax.all.*, shop.Tax as Levy

/** A line of an order. */
@SerialVersionUID(1L)
final case class Item(name: String, price: Long, added: Instant)

sealed trait Priced {
  type Unit
  val currency: String
  def total: Long
  def isFree: Boolean = total == 0
}

class Cart(owner: String) extends Priced {
  private val items = mutable.Buffer.empty[Item]
  var (low, high) = (0, 'x')

  def this() = this("guest")

  /** Adds an item. It may be there already. */
  @throws[Exception]
  def add(item: Item): Unit = {
    def local = s"""${item.name} "added""""
    items += item
  }

  def +=(item: Item): Unit = add(item)
  def total: Long = Levy.on(items.map(_.price).sum)
}

object Cart:
  final val MaxItems = 100
  def empty: Cart = new Cart()
end Cart

enum Status(code: Int):
  case Open, Paid
  case Refused(reason: String) extends Status(3)

  def isFinal: Boolean =
    this != Open

opaque type Sku = String

given Ordering[Item] = Ordering.by(_.price)

given cartOrder: Ordering[Cart] with
  def compare(a: Cart, b: Cart): Int = a.total.compare(b.total)

extension (cart: Cart)
  def isLarge: Boolean = cart.total > Cart.MaxItems
  def `is empty`: Boolean = cart.isFree

extension [A](items: List[A]) def second: A = items(1)

package object util {
  implicit val timeout: Span = Span.ofSeconds(5)
}

class CartSuite extends munit.FunSuite {
  test("starts empty") {
    assert(Cart.empty.isFree)
  }

  "A cart" should {
    "add items" in {
      Cart.empty.add(null)
    }
  }

  test("is cheap"):
    assert(true)
}

@main def run(): Unit = println(Cart.empty)

trait Audit { self: Cart =>
  def <*>(other: Cart): Cart = other
  protected[shop] def unary_! : Boolean =
  isFree
}

type Step = (next: Cart, price: Long)

given [A: Ordering] => Priced[List[A]]:
  def total: Long = 0 match
  case 0 => 1
  case _ => 2
