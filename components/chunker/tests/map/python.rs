use crate::fixture::assert_callers;

#[test]
fn a_receiver_is_followed_through_fields_results_and_collections() {
    assert_callers(
        "Orders.save",
        r#"
--- src/shop/__init__.py
--- src/shop/orders.py
from typing import TypeVar
T = TypeVar("T")
class Orders:
    def save(self): ...
    def copy(self): return Orders()
    def __enter__(self: T) -> T: ...
class Drafts:
    def save(self): ...
--- src/shop/checkout.py
import pathlib, typing
from .orders import Orders, Drafts
class Checkout:
    def __init__(self, orders: Orders):
        self.orders = orders
        self.drafts = Drafts()
    @property
    def archive(self) -> "Orders | None": ...
    def place(self, anything, many: dict[str, list[Orders]], some: typing.Optional[Orders]):
        self.orders.save()  # yes
        self.orders.copy().save()  # yes
        self.drafts.save()
        some.save()  # yes
        self.archive.save()  # yes
        anything.save()  # maybe
        pathlib.Path("a").save()
        many["a"][0].save()  # yes
        for key, orders in many.items():
            [each.save() for each in orders]  # yes
        with Orders() as opened:
            opened.save()  # yes
        # self.orders.save() in a comment
"#,
    );
}

#[test]
fn imports_are_followed_through_aliases_and_packages() {
    assert_callers(
        "post/codes.py:normalise",
        r#"
--- post/__init__.py
from .codes import normalise as tidy
__all__ = ["normalise"]
--- post/codes.py
def normalise(text): ...
--- post/names.py
def normalise(text): ...
normalise("a")
--- app.py
import post.codes
import post.codes as codes
from post import tidy, names
from post.codes import *
def label(normalise_all):
    tidy("a")  # yes
    post.codes.normalise("a")  # yes
    codes.normalise("a")  # yes
    normalise("a")  # yes
    names.normalise("a")
    normalise_all(codes.normalise)  # maybe
def shadow(normalise):
    normalise("a")
"#,
    );
}

#[test]
fn a_method_is_reached_by_inheritance_and_through_its_base() {
    assert_callers(
        "Card.charge",
        r#"
--- pay.py
class Gateway:
    def charge(self): ...
class Card(Gateway):
    def charge(self):
        super().charge()
class Debit(Card):
    def retry(self):
        super().charge()  # yes
class Invoice(Gateway): ...
def pay(gateway: Gateway, invoice: Invoice, thing):
    gateway.charge()  # yes
    invoice.charge()
    Debit().charge()  # yes
    Gateway.charge(thing)
"#,
    );
}

#[test]
fn a_constructor_is_called_by_its_class_and_a_fixture_types_a_test() {
    let fixture = r#"
--- tests/conftest.py
import pytest
class Cart:
    def __init__(self): ...
    def add(self): ...
@pytest.fixture
def cart():
    yield Cart()  # constructs
--- tests/test_cart.py
def test_adding(cart):
    cart.add()  # adds
"#;
    assert_callers("Cart.add", &fixture.replace("# adds", "# yes"));
    assert_callers("Cart.__init__", &fixture.replace("# constructs", "# yes"));
}
