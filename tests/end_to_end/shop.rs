//! A small repository with a history, for tests to ask about.

use crate::user::User;

pub const QUESTION: &str = "why is tax rounded to the nearest cent?";
pub const TAX_LINE: &str = "tax = round_half_up(subtotal * rate)";

pub const PRICING: &str = r#"from shop.money import round_half_up


def total_with_tax(subtotal, rate):
    """Adds tax to a subtotal, rounded to the nearest cent."""
    tax = round_half_up(subtotal * rate)
    grand_total_including_every_levy = subtotal + tax
    return grand_total_including_every_levy
"#;

/// It shares no word with the question, so only a critic can think of it.
pub const LEVIES: &str = "def levy_for(region):\n    return LEVIES.get(region, FALLBACK_LEVY)\n";

const OTHERS: [(&str, &str); 6] = [
    ("shop/money.py", "def round_half_up(amount):\n    return amount.quantize(PENNY, HALF_UP)\n"),
    ("shop/levies.py", LEVIES),
    (
        "shop/orders.py",
        "from shop.pricing import total_with_tax\n\n\ndef place_order(cart):\n    due = total_with_tax(cart.sum, cart.rate)\n    return charge(cart.owner, due)\n",
    ),
    (
        "shop/shipping.py",
        "def parcel_weight(items):\n    # The carrier refuses empty parcels, so the weight is at least one gram.\n    return max(1, sum(item.grams for item in items))\n",
    ),
    (
        "tests/test_pricing.py",
        "from shop.pricing import total_with_tax\n\n\ndef test_adds_a_fifth():\n    assert total_with_tax(10, 0.2) == 12\n",
    ),
    ("README.md", "# Shop\n\nSells things, and ships them in parcels.\n"),
];

/// A user who stands in the shop's repository.
pub fn shopkeeper() -> User {
    let mut user = User::new();
    for (path, content) in OTHERS {
        user.write(&format!("shop/{path}"), content);
    }
    user.cwd = user.path("shop");
    user.git(&["init", "--initial-branch=main"]);
    let unrounded =
        PRICING.replace(TAX_LINE, "tax = subtotal * rate").replace(", rounded to the nearest cent", "");
    user.write("shop/shop/pricing.py", unrounded);
    commit(&user, "Open the shop");
    user.write("shop/shop/pricing.py", PRICING);
    commit(
        &user,
        "Round tax to the nearest cent\n\nInvoices were a cent off the payment provider's, which rounds each line.",
    );
    user
}

pub fn commit(user: &User, message: &str) {
    user.git(&["add", "--all"]);
    user.git(&["commit", "--message", message]);
}
