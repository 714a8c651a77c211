use crate::fixture::{assert_callers, assert_lists};

#[test]
fn ruby() {
    assert_callers(
        "Invoice#recalculate",
        r#"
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
"#,
    );
}

#[test]
fn php() {
    assert_callers(
        "Cart::total",
        r#"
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
"#,
    );
}

#[test]
fn scala() {
    assert_callers(
        "Cart.total",
        r#"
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
"#,
    );
}

#[test]
fn swift() {
    assert_callers(
        "Cart.total",
        r#"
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
"#,
    );
}

#[test]
fn bash() {
    assert_callers("tidy", "\n--- lib.sh\ntidy() { :; }\n--- run.sh\necho tidy\ntidy now # yes");
}

#[test]
fn a_language_with_no_rules_is_matched_by_name() {
    assert_callers("tidy", "\n--- lib.julia\nfunction tidy(text)\nend\n--- run.julia\ntidy(name) # maybe");
    assert_callers(
        "tidy",
        "\n--- a.sql\nCREATE OR REPLACE FUNCTION tidy() AS\n--- b.sql\nPERFORM tidy(); -- maybe",
    );
}

#[test]
fn dart() {
    assert_callers(
        "Cart.total",
        r#"
--- lib/cart.dart
class Cart {
  Cart(this.lines);
  int total({bool net = false}) => 1;
  int get twice => 2 * total(); // yes
}
class Order {
  int total() { return 2; }
}
--- lib/till.dart
import 'package:shop/cart.dart';
class Till {
  final Cart cart;
  Future<Cart> find() async => cart;
  void run(Order order) async {
    cart.total(net: true); // yes
    this.cart.total(); // yes
    order.total();
    final found = await find();
    found.total(); // yes
    Cart(1).total(); // yes
  }
}
"#,
    );
}

#[test]
fn objective_c() {
    assert_callers(
        "Cart.total",
        r#"
--- Cart.m
@implementation Cart
- (int)total { return 1; }
- (int)twice { return 2 * [self total]; } // yes
@end
@implementation Order
- (int)total { return 2; }
- (void)add:(Cart *)cart count:(int)count {
    [self total];
    [cart total]; // yes
    Cart *other = [[Cart alloc] init];
    [other total]; // yes
}
@end
"#,
    );
}

#[test]
fn lua() {
    assert_callers(
        "shop/cart.lua:total",
        r#"
--- lua/shop/cart.lua
local M = {}
function M.total() end
function M:twice()
  return self:total() -- yes
end
return M
--- lua/till.lua
local cart = require("shop.cart")
local function total() end
cart.total() -- yes
total()
"#,
    );
}

#[test]
fn elixir() {
    assert_callers(
        "cart.ex:total",
        r#"
--- cart.ex
defmodule Shop.Cart do
  def total(cart) when is_map(cart), do: 1
  def twice(cart), do: 2 * total(cart) # yes
end
--- till.ex
defmodule Shop.Till do
  alias Shop.Cart, as: Basket
  def total(cart), do: 0
  def run(cart) do
    Basket.total(cart) # yes
    cart |> Shop.Cart.total() # yes
    total(cart)
  end
end
"#,
    );
}

#[test]
fn r() {
    assert_callers(
        "total",
        r#"
--- cart.r
total <- function(cart) 1
--- till.r
run <- function(cart) total(cart) # yes
shadow <- function(total) total(1)
"#,
    );
}

#[test]
fn zig() {
    assert_callers(
        "Cart.total",
        r#"
--- cart.zig
pub const Cart = struct {
    count: u32,
    pub fn total(self: *Cart) u32 { return self.count; }
};
pub const Order = struct {
    pub fn total(self: Order) u32 { return 2; }
};
--- till.zig
const shop = @import("cart.zig");
fn run(cart: *shop.Cart, order: shop.Order) void {
    _ = cart.total(); // yes
    _ = order.total();
}
"#,
    );
}

#[test]
fn haskell() {
    assert_callers(
        "Cart.hs:total",
        r#"
--- Cart.hs
module Shop.Cart (total) where
total :: [Int] -> Int
total lines = sum lines
--- Till.hs
module Till where
import qualified Shop.Cart as Cart
run lines = Cart.total lines -- yes
shadow total = total 1
"#,
    );
}

#[test]
fn a_component_has_a_script_and_markup() {
    assert_callers(
        "applyCoupon",
        r#"
--- Basket.vue
<template>
  <button @click="applyCoupon(code)" /> <!-- yes
  -->
</template>
<script setup lang="ts">
function applyCoupon(code: string) {}
applyCoupon("a"); // yes
</script>
"#,
    );
}

#[test]
fn terraform() {
    assert_lists(
        |map, target| map.uses(target),
        "web/variables.tf:region",
        r#"
--- web/variables.tf
variable "region" {}
--- web/main.tf
resource "bucket" "logs" {
  place = var.region # yes
}
--- jobs/main.tf
variable "region" {}
output "place" { value = var.region }
"#,
    );
}

#[test]
fn protobuf() {
    assert_lists(
        |map, target| map.uses(target),
        "Cart",
        r#"
--- cart.proto
package shop;
message Cart { int32 count = 1; }
--- till.proto
package till;
service Till {
  rpc Total(shop.Cart) returns (Sum); // yes
}
"#,
    );
}
