#!/usr/bin/env groovy
package shop.cart

import groovy.transform.CompileStatic
import static java.lang.Math.max as larger
import spock.lang.*

/** Prices the items of one owner. */
@CompileStatic
class Cart<T extends Item>
    implements Priced {
    static final int MAX_ITEMS = 100
    private Map<String, List<T>> items = [:]
    String owner
    def pattern = ~/[{"]\/\d+/

    Cart(String owner) { this.owner = owner }

    // Adds an item.
    @Override
    void add(T item) throws IOException {
        println "added ${item.with { it.name }}: }"
        items[item.name] << item
    }

    static <A> List<A> twice(A a) { [a, a] }

    def total()
    {
        larger(0, items.size() / 2) / MAX_ITEMS
    }

    Closure discount = { price, share ->
        price * share
    }

    static constraints = {
        owner blank: false
    }
}

interface Priced {
    def total()
}

trait Named { String name }

@interface Audited { String value() default '' }

enum Status {
    OPEN('o'), PAID('p')

    Status(String code) {}
}

class CartSpec extends Specification {
    def cart = new Cart('a')

    def setup() { cart.add(null) }

    @Unroll
    def "starts with #n items"() {
        expect:
        cart.total() == 0
    }
}

def report(cart) {
    println $/a "quoted" /path/$
}

def carts = ['a', 'b']
    .collect { new Cart(it) }
println report(carts[0])
carts.each {
    report it
}
