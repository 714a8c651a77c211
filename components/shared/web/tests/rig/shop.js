// A small repository with a history, for tests to ask about. One file of it is hostile.

import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

export const QUESTION = "why is tax rounded to the nearest cent?";
export const TAX_LINE = "tax = round_half_up(subtotal * rate)";
export const REASON = "Invoices were a cent off the payment provider's, which rounds each line.";

/** If any of this is ever parsed, it leaves an element behind, requests a file or breaks the policy. */
export const MARKUP = '<img src=x onerror="alert(1)"><script>alert(2)</script>';
export const HOSTILE_PATH = "shop/<img src=x onerror=alert(3)> & #banner?.py";

export const PRICING = `from shop.money import round_half_up


def total_with_tax(subtotal, rate):
    """Adds tax to a subtotal, rounded to the nearest cent."""
    ${TAX_LINE}
    return subtotal + tax
`;

const filler = (/** @type {string} */ name) => Array.from({ length: 700 }, (_, n) => `${name}_${n} = ${n}\n`).join("");

const OTHERS = {
  "shop/money.py": "def round_half_up(amount):\n    return amount.quantize(PENNY, HALF_UP)\n",
  "shop/orders.py":
    "from shop.pricing import total_with_tax\n\n\ndef place_order(cart):\n    return total_with_tax(cart.sum, cart.rate)\n",
  "shop/shipping.py": `${filler("ZONE")}\n\ndef parcel_weight(items):\n    return max(1, sum(item.grams for item in items))\n\n\n${filler("DEPOT")}`,
  "tests/test_pricing.py":
    "from shop.pricing import total_with_tax\n\n\ndef test_adds_a_fifth():\n    assert total_with_tax(10, 0.2) == 12\n",
  "README.md": "# Shop\n\nSells things, and ships them in parcels.\n",
  [HOSTILE_PATH]: `def render_banner():\n    return '${MARKUP}'\n`,
};

/** @param {string} shop @param {string} message @param {Record<string, string>} files */
export function commit(shop, message, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(shop, path)), { recursive: true });
    writeFileSync(join(shop, path), content);
  }
  const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"];
  for (const command of [
    ["init", "--initial-branch=main"],
    ["add", "--all"],
    ["commit", "--message", message],
  ]) {
    execFileSync("git", [...identity, ...command], { cwd: shop, env: { PATH: process.env.PATH }, stdio: "pipe" });
  }
}

/** @param {string} shop The folder to make it in. */
export function makeShop(shop) {
  const unrounded = PRICING.replace(TAX_LINE, "tax = subtotal * rate").replace(", rounded to the nearest cent", "");
  commit(shop, `Open the shop ${MARKUP}`, { ...OTHERS, "shop/pricing.py": unrounded });
  commit(shop, `Round tax to the nearest cent\n\n${REASON}`, { "shop/pricing.py": PRICING });
}
