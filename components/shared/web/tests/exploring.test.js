// With no question in mind: the front page, browsing, search and review; and answers that are drawn by their kind.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { ask, assertHolds, comesToHold, PHONE, pressWord, quotedLines, visit } from "./rig/browser.js";
import { startService } from "./rig/service.js";
import { commit, HOSTILE_PATH, MARKUP, PRICING, REASON, TAX_LINE } from "./rig/shop.js";

const SECRET = `ghp_${"a1B2c3D4e5F6".repeat(3)}`;
const service = await startService();
after(service.stop);
commit(service.shop, "Name the states of an order", {
  "shop/states.py": "class OrderState(Enum):\n    PLACED = 1\n    PACKED = 2\n    SHIPPED = 3\n    RETURNED = 4\n",
  "shop/keys.py": `TOKEN = "${SECRET}"\n`,
  ".env": "DATABASE_PASSWORD=never-to-be-shown\n",
});
await service.index();
const at = (/** @type {string} */ route) => `${service.url}/#/${route}`;

test("the front page says what it is and how it fits together, and all of it leads to source", async (t) => {
  const page = await visit(t, service.url);
  await page.locator(".tile").click();
  await comesToHold(page.locator(".description"), "Sells things");
  const box = (/** @type {string} */ name) => page.locator(".box", { hasText: name });
  const tops = [];
  for (const name of ["orders.py", "pricing.py", "money.py"]) tops.push((await box(name).boundingBox())?.y ?? NaN);
  assert.ok(tops[0] < tops[1] && tops[1] < tops[2], `${tops}`);
  assert.equal(await page.locator(".arrow").count(), 2);
  await comesToHold(page.locator(".parts tr", { hasText: "pricing.py" }).locator(".several"), "Test 2");

  await box("pricing.py").click();
  await comesToHold(page.locator(".reading .line"), TAX_LINE);
  await page.goBack();
  await page.getByRole("link", { name: /^Round tax/ }).click();
  await assertHolds(page.locator(".message"), REASON);
  await comesToHold(page.locator(".line.added"), TAX_LINE);
  await page.goBack();
  await page.locator(".starter", { hasText: "Who calls" }).click();
  await page.keyboard.press("Enter");
  await assertHolds(page.locator(".answer"), "Called by");
  await page.goBack();
  await box("pricing.py").waitFor();
});

test("a citation leads to its file, and a name there to its definition, callers and tests", async (t) => {
  const page = await visit(t, `${service.url}/${await service.answered("what does place_order do?")}`);
  await page.locator(".citation .line", { hasText: "def place_order" }).click();
  await page.getByRole("link", { name: "Browse from here" }).click();
  await comesToHold(page.locator(".outline"), "place_order");
  await comesToHold(page.locator(".tree [aria-current]"), "orders.py");

  await pressWord(page, 5, "total_with_tax");
  const side = page.getByRole("complementary", { name: "About total_with_tax" });
  await comesToHold(side.locator("section", { hasText: "Callers · 2" }), "place_order");
  await comesToHold(side.locator("section", { hasText: "Tests · 1" }), "test_adds_a_fifth");
  await side.getByRole("link", { name: /function · shop\/pricing.py:4/ }).click();
  await comesToHold(page.locator(".reading .quoted"), "def total_with_tax");
  await page.reload();
  await comesToHold(side, "test_adds_a_fifth");
  await page.goBack();
  await comesToHold(page.locator(".reading .quoted"), "cart.sum");
});

test("the keyboard alone finds a file, selects lines and asks why they are there", async (t) => {
  const page = await visit(t, at("code/shop"));
  await page.locator(".folder").waitFor();
  await page.keyboard.press("/");
  await page.keyboard.type("shop/pricing");
  await page.keyboard.press("Enter");
  await page.getByRole("region", { name: "shop/pricing.py" }).focus();
  for (const key of [...Array(5).fill("ArrowDown"), "Shift+ArrowDown"]) await page.keyboard.press(key);
  assert.match(page.url(), /path=shop\/pricing.py&lines=5-6$/);
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await assertHolds(page.locator(".answer"), REASON);
  await page.goBack();
  await comesToHold(page.locator(".reading .quoted"), TAX_LINE);
  await page.goto(at("code/shop?path=shop/pricing.py&lines=4"));
  await page.locator(".quoted .syntax-keyword").waitFor();
  assert.deepEqual(await page.locator(".selection a").allTextContents(), ["total_with_tax", "subtotal", "rate"]);
});

test("search finds code and files, and a hostile file stays text", async (t) => {
  const page = await visit(t, at("search/shop"));
  await page.getByRole("searchbox", { name: "Search shop" }).fill("banner");
  await page.keyboard.press("Enter");
  await comesToHold(page.locator(".citation"), "def render_banner");
  await page.locator(".item", { hasText: HOSTILE_PATH }).click();
  await comesToHold(page.locator(".reading .line"), MARKUP);
  await page.goto(at("search/shop?q=round_half_up(&exact=1"));
  await comesToHold(page.locator(".results"), "2 lines in 2 files");
  await page.locator(".citation .line", { hasText: TAX_LINE }).click();
  await comesToHold(page.locator(".reading .quoted"), TAX_LINE);
  await page.goto(at("code/shop?path=shop/gone.py"));
  await page.getByRole("heading", { name: "This file is not here" }).waitFor();
  assert.equal(await page.locator("body script, [onerror]").count(), 0);
});

test("a range and a pasted diff are reviewed beside their lines, and secrets stay hidden", async (t) => {
  const page = await visit(t, at("review/shop"), { expected: /status of 404/ });
  const range = page.getByLabel("Commit or range");
  await range.fill("nowhere");
  await range.press("Enter");
  await assertHolds(page.getByRole("alert"), "nowhere");
  await range.fill("HEAD~2..HEAD");
  await range.press("Enter");
  await comesToHold(page.locator(".findings .panel", { hasText: "Tests to run" }), "test_adds_a_fifth");
  await comesToHold(page.locator(".line.added"), "TOKEN = ");
  assert.doesNotMatch(await page.locator("main").innerText(), new RegExp(`${SECRET}|never-to-be-shown`));

  const signature = PRICING.split("\n")[3];
  const header = "--- a/shop/pricing.py\n+++ b/shop/pricing.py\n@@ -4,1 +4,1 @@";
  await page.getByRole("link", { name: "Paste a diff" }).click();
  await page.getByLabel("Diff").fill(`${header}\n-${signature}\n+${signature.replace("rate", "rate, region")}\n`);
  await page.getByRole("button", { name: "Review" }).click();
  await comesToHold(page.locator(".alarming", { hasText: "Callers left behind" }), "place_order");
  await page.reload();
  await comesToHold(page.locator(".line.added"), "rate, region");
});

test("a flow is a diagram whose steps open the source, and lists and people are tables", async (t) => {
  const page = await visit(t, service.url);
  const flow = await ask(page, "what happens when place_order runs?");
  assert.deepEqual(await flow.locator(".box .place").allTextContents(), ["place_order", "total_with_tax"]);
  await flow.locator(".box", { hasText: "total_with_tax" }).click();
  assert.match((await quotedLines(page))[0], /^4 def total_with_tax/);

  const list = await ask(page, "list all the values of OrderState");
  await assertHolds(list.locator(".listed").first(), "4 members");
  await list.locator(".lines tr", { hasText: "SHIPPED" }).first().click();
  assert.deepEqual(await quotedLines(page), ["4 SHIPPED = 3"]);

  const people = await ask(page, "who knows shop/pricing.py best?");
  assert.deepEqual(
    (await people.locator(".people td").allInnerTexts()).slice(0, 3).map((text) => text.trim()),
    ["Test", "5", "2"],
  );
});

test("on a phone no view overflows", async (t) => {
  const page = await visit(t, service.url, PHONE);
  for (const [route, shown] of [
    ["repo/shop", ".box"],
    ["code/shop?path=shop/pricing.py&lines=4&name=total_with_tax&at=shop/pricing.py:4", ".side .item"],
    ["search/shop?q=tax", ".citation"],
    ["commit/shop?rev=HEAD~1", ".line.added"],
    ["review/shop?rev=HEAD~1", ".findings .item"],
  ]) {
    await page.goto(at(route));
    await page.locator(shown).first().waitFor();
    const overflow = page
      .locator("html, main")
      .evaluateAll((all) => all.map((each) => each.scrollWidth - each.clientWidth));
    assert.deepEqual(await overflow, [0, 0], route);
  }
});
