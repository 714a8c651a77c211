use crate::fixture::assert_callers;

#[test]
fn ruby() {
    assert_callers("Invoice#recalculate", r#"
--- invoice.rb
class Invoice
  def recalculate; end
end
--- note.rb
class Note < Invoice
  def add(other)
    recalculate # yes
    Invoice.new.recalculate # yes
    other.recalculate # maybe
  end
  def shadow(recalculate)
    recalculate
  end
end
"#);
}

#[test]
fn php() {
    assert_callers("Cart::total", r#"
--- Cart.php
<?php
namespace Shop\Carts;
class Cart { public function total() {} }
class Order { public function total() {} }
--- Till.php
<?php
namespace Shop;
use Shop\Carts\Cart as Basket;
use Shop\Carts\Order;
class Till {
    public function __construct(private Basket $basket) {}
    public function run(Order $order, $other) {
        $this->basket->total(); // yes
        $order->total();
        $other->total(); // maybe
        (new Carts\Cart())->total(); // yes
        (new \Shop\Carts\Cart())->total(); // yes
    }
}
"#);
}

#[test]
fn scala() {
    assert_callers("Cart.total", r#"
--- Cart.scala
package shop
class Cart { def total(): Int = 1 }
class Order { def total(): Int = 2 }
--- Till.scala
package till
import shop.{Cart => Basket, Order}
object Till {
  def run(basket: Basket, order: Order) = {
    basket.total() // yes
    order.total()
  }
}
"#);
}

#[test]
fn swift() {
    assert_callers("Cart.total", r#"
--- Cart.swift
class Cart {
    func total() -> Int { return 1 }
}
struct Order {
    func total() -> Int { return 2 }
}
--- Till.swift
extension Cart {
    func twice() -> Int { return 2 * total() } // yes
}
func run(order: Order) {
    let cart = Cart()
    cart.total() // yes
    order.total()
}
"#);
}

#[test]
fn bash() {
    assert_callers("tidy", "\n--- lib.sh\ntidy() { :; }\n--- run.sh\necho tidy\ntidy now # yes");
}

#[test]
fn a_language_with_no_rules_is_matched_by_name() {
    assert_callers("tidy", "\n--- lib.lua\nfunction tidy(text)\nend\n--- run.lua\ntidy(name) -- maybe");
}
