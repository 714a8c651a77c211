use crate::fixture::assert_callers;

#[test]
fn java() {
    assert_callers(
        "Cart.java:3",
        r#"
--- shop/Cart.java
package shop;
public class Cart implements Store {
    public void add(Item item) {}
    public void add(String code) { add(new Item()); } // yes
    public static Cart open() { return new Cart(); }
}
--- shop/Item.java
package shop;
class Item {}
interface Store { void add(Item item); }
--- till/Till.java
package till;
import java.util.List;
import shop.*;
import static shop.Cart.open;
class Till {
    private Cart cart;
    void run(List<Cart> carts, List<Item> items, Store store, Item item) {
        cart.add(item); // yes
        this.cart.add("a");
        items.add(item);
        store.add(item); // yes
        var opened = open();
        opened.add(item); // yes
        carts.get(0).add(item); // yes
        carts.forEach(each -> each.add(item)); // yes
    }
}
"#,
    );
}

#[test]
fn csharp() {
    let fixture = r#"
--- Cart.cs
namespace Shop.Carts;
public partial class Cart { public int Total() => 1; }
public static class Extras { public static Cart Tidy(this Cart cart) => cart; }
--- Cart.More.cs
namespace Shop.Carts { public partial class Cart { int Twice() { return Total(); } } } // totals
--- Till.cs
using System.Collections.Generic;
using Shop.Carts;
namespace Shop {
    class Order { public int Total() => 2; }
    class Till {
        Carts.Cart Current { get; }
        async Task<Cart> Find() => null;
        async void Run(List<Cart> carts, Order order) {
            this.Current.Total(); // totals
            Current?.Total(); // totals
            order.Total();
            var found = await Find();
            found.Tidy() // tidies
                .Total(); // totals
            foreach (var cart in carts) cart.Total(); // totals
        }
    }
}
"#;
    assert_callers("Cart.Total", &fixture.replace("// totals", "// yes"));
    assert_callers("Tidy", &fixture.replace("// tidies", "// yes"));
}

#[test]
fn kotlin() {
    assert_callers(
        "Cart.total",
        r#"
--- Cart.kt
package shop
class Cart {
    fun total(): Int = 1
    companion object {
        fun open() = Cart()
    }
}
class Order {
    fun total(): Int = 2
}
fun Cart.twice(): Cart {
    total() // yes
    return this
}
--- Till.kt
package till
import shop.Cart as Basket
import shop.*
class Till(private val basket: Basket, val order: Order) {
    fun run(all: List<Cart>, some: Cart?) {
        basket.total() // yes
        order.total()
        val opened = Cart.open()
        opened.twice().total() // yes
        all.forEach { it.total() } // yes
        some?.let { cart -> cart.total() } // yes
        for (cart in all) cart.total() // yes
    }
}
"#,
    );
}

#[test]
fn c() {
    assert_callers(
        "cart.c:total",
        r#"
--- cart.h
int total(struct cart *cart);
#define TWICE(cart) (2 * total(cart)) // yes
--- cart.c
int total(struct cart *cart) { return 1; }
--- till.c
struct hooks { int (*total)(void); };
static char *run(struct hooks *hooks) {
    hooks->total();
    return total(0); // yes
}
--- stock.c
static int total(void) { return 2; }
int count(void) { return total(); }
"#,
    );
}

#[test]
fn cpp() {
    assert_callers(
        "Cart::total",
        r#"
--- cart.h
namespace shop {
class Cart {
 public:
  int total() const;
  int twice();
};
struct Order { int total(); };
}
--- cart.cpp
namespace shop {
int Cart::total() const { return 1; }
int Cart::twice() { return 2 * total(); } // yes
}
--- till.cpp
using namespace shop;
void run(std::unique_ptr<shop::Cart> owned, const std::vector<Cart*>& all, Order& order) {
  owned->total(); // yes
  order.total();
  Cart local;
  local.total(); // yes
  for (auto* cart : all) cart->total(); // yes
}
"#,
    );
}
