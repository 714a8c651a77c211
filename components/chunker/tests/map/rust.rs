use crate::fixture::assert_callers;

#[test]
fn methods_are_found_through_modules_wrappers_and_macros() {
    assert_callers(
        "Cart::total",
        r#"
--- Cargo.toml
[package]
name = "small-shop"
--- src/lib.rs
mod cart;
mod till;
pub use self::cart::{Cart as Basket, Order};
--- src/cart.rs
pub struct Cart;
pub struct Order(pub Cart);
pub enum Held { Open(Cart), Closed { order: Order } }
impl Cart {
    pub fn open() -> Result<Self, String> { Ok(Self) }
    pub fn total(&self) {}
}
impl Order { pub fn total(&self) {} }
--- src/till/mod.rs
use std::sync::{Arc, Mutex};
use crate::cart::*;
fn run(shared: Arc<Mutex<Cart>>, all: &[Cart], order: Order, held: Held, text: String) {
    Cart::open()?.total(); // yes
    shared.lock().unwrap().total(); // yes
    all.iter().for_each(|cart| cart.total()); // yes
    if let Some(cart) = all.first() { cart.total() } // yes
    order.total();
    order.0.total(); // yes
    text.total();
    assert_eq!(Cart::open().unwrap().total(), ()); // yes
    assert_eq!(order.pick::<u8>(), Cart::total(order)); // yes
    match held {
        Held::Open(cart) => cart.total(), // yes
        Held::Closed { order } => order.total(),
    }
}
--- tests/outside.rs
fn check(basket: small_shop::Basket) { basket.total() } // yes
"#,
    );
}

#[test]
fn a_trait_leads_to_its_implementations() {
    assert_callers(
        "Card::charge",
        r#"
--- src/main.rs
trait Gateway { fn charge(&self); }
struct Card;
struct Cash;
impl Gateway for Card { fn charge(&self) {} }
impl Gateway for Cash { fn charge(&self) {} }
fn pay<G>(generic: G, boxed: Box<dyn Gateway>, card: Card, cash: Cash) where G: Gateway + Clone {
    generic.charge(); // yes
    boxed.charge(); // yes
    card.charge(); // yes
    cash.charge();
}
"#,
    );
}
