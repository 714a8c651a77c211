// Reading answers with no model: conversations, links, the keyboard and a phone.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import {
  ask,
  assertHolds,
  comesToHold,
  hasFocus,
  isOnScreen,
  PHONE,
  quotedLines,
  submit,
  visit,
} from "./rig/browser.js";
import { startService } from "./rig/service.js";
import { QUESTION, TAX_LINE } from "./rig/shop.js";

const service = await startService();
after(service.stop);
await service.index();

test("a follow-up joins its conversation, and each answer has a link", async (t) => {
  const page = await visit(t, service.url, { permissions: ["clipboard-read", "clipboard-write"] });
  const [first, second] = ["what does place_order do?", "who calls total_with_tax?"];
  await (await ask(page, first)).getByRole("button", { name: "Copy link" }).click();
  await page.getByRole("button", { name: "Copied" }).waitFor();
  const link = await page.evaluate(() => navigator.clipboard.readText());
  assert.equal(link, page.url());
  await assertHolds((await ask(page, second)).locator(".quotes", { hasText: "Called by" }), "shop/orders.py");
  assert.deepEqual(await page.locator(".question").allTextContents(), [first, second]);
  assert.notEqual(page.url(), link);

  const other = await visit(t, link);
  assert.equal(await other.locator(".question").innerText(), first);
  await other.locator(".folded > summary", { hasText: second }).click();
  await assertHolds(other.locator(".folded .answer"), "Called by");

  await other.getByRole("link", { name: /1 follow-up/ }).click();
  await other.getByRole("heading", { name: second }).waitFor();
  assert.equal(other.url(), page.url());
  await ask(other, "where is round_half_up defined?");
  assert.equal(await other.getByRole("link", { name: /2 follow-ups/ }).getAttribute("aria-current"), "page");
});

test("a link to no answer says so", async (t) => {
  for (const id of ["00000000-0000-4000-8000-000000000000", "cut-short"]) {
    const page = await visit(t, `${service.url}/#/answer/${id}`, { expected: /status of (404|422)/ });
    assert.equal(await page.locator(".empty h2").innerText(), "This answer is not here");
  }
});

test("not found here is an answer, with no citations", async (t) => {
  const turn = await ask(await visit(t, service.url), "where is the kafka partition count set?");
  await assertHolds(turn.locator(".not-found"), "kafka");
  await assertHolds(turn, "Low confidence");
  assert.equal(await turn.locator(".citation").count(), 0);
});

test("a preset that needs a provider cannot be chosen", async (t) => {
  const presets = (await visit(t, service.url)).getByLabel("Preset", { exact: true });
  assert.equal(await presets.inputValue(), "offline");
  assert.deepEqual(await presets.locator("option:enabled").allTextContents(), ["offline"]);
  assert.ok((await presets.locator("option:disabled").allTextContents()).includes("standard (unavailable)"));
});

test("a long file opens at its quote, and the rest is there on request", async (t) => {
  const page = await visit(t, `${service.url}/${await service.answered("where is parcel_weight defined?")}`);
  await page.locator(".citation .line", { hasText: "def parcel_weight" }).click();
  assert.equal((await quotedLines(page))[0], "703 def parcel_weight(items):");
  assert.ok(await isOnScreen(page.locator(".source .quoted").first()));
  assert.ok((await page.locator(".source .line").count()) < 700);
  for (const name of ["earlier", "earlier", "later", "later"]) await page.getByRole("button", { name }).click();
  const numbers = await page
    .locator(".source .line")
    .evaluateAll((lines) => lines.map((line) => Number(line.dataset.number)));
  assert.deepEqual(
    numbers,
    Array.from({ length: 1406 }, (_, place) => place + 1),
  );
  assert.equal(await page.locator(".more:visible").count(), 0);
});

test("the keyboard alone gets from a question to its citations and back", async (t) => {
  const page = await visit(t, service.url);
  await page.locator("textarea:focus").waitFor();
  await page.keyboard.type("where is total_with_tax");
  await page.keyboard.press("Shift+Enter");
  await page.keyboard.type("defined?");
  await page.keyboard.press("Enter");
  await page.locator(".answer").waitFor();
  assert.equal(await page.locator(".question").textContent(), "where is total_with_tax\ndefined?");

  const citation = page.locator(".citation", { hasText: TAX_LINE }).getByRole("button");
  for (let presses = 0; !(await hasFocus(citation)); presses++) {
    assert.ok(presses < 30, "the citation is not in the tab order");
    await page.keyboard.press("Shift+Tab");
  }
  await page.keyboard.press("Enter");
  const before = await quotedLines(page);
  assert.ok(await hasFocus(page.getByRole("region", { name: "shop/pricing.py" })));
  for (const key of ["Shift+Tab", "Shift+Tab", "Shift+Tab", "Enter"]) await page.keyboard.press(key);
  assert.notDeepEqual(await quotedLines(page), before);
  assert.ok(await hasFocus(page.getByRole("button", { name: "Next citation" })));

  await page.keyboard.press("Escape");
  assert.ok((await page.locator(".source").isHidden()) && (await hasFocus(citation)));
  await page.keyboard.press("/");
  assert.equal(await page.locator("textarea:focus").inputValue(), "");
});

test("on a phone nothing overflows, the source covers the answer, and the menu is a drawer", async (t) => {
  const page = await visit(t, service.url, PHONE);
  const overflow = () =>
    page.locator("html, main").evaluateAll((all) => all.map((each) => each.scrollWidth - each.clientWidth));
  const turn = await ask(page, QUESTION);
  await turn.locator(".confidence > summary").tap();
  await turn.locator(".trace > summary").tap();
  await turn.locator(".stage > summary").first().tap();
  assert.deepEqual(await overflow(), [0, 0]);

  await turn.locator(".citation .line", { hasText: TAX_LINE }).tap();
  assert.equal((await quotedLines(page)).at(-1), `6 ${TAX_LINE}`);
  assert.deepEqual(await page.locator(".source:modal").boundingBox(), { x: 0, y: 0, ...PHONE.viewport });
  await page.goBack();
  await page.locator(".source").waitFor({ state: "hidden" });
  await assertHolds(turn, QUESTION);
  await page.goForward();
  await page.getByRole("button", { name: "Close the source" }).tap();

  assert.ok(await page.getByRole("navigation").isHidden());
  await page.getByRole("button", { name: "Menu" }).tap();
  await page.getByRole("link", { name: "Repositories" }).tap();
  await page.locator(".repository").waitFor();
  assert.ok(await page.getByRole("navigation").isHidden());
  assert.deepEqual(await overflow(), [0, 0]);
});

test("the theme follows the system until one is chosen", async (t) => {
  const page = await visit(t, service.url, { colorScheme: "dark" });
  const isDark = () => page.evaluate(() => Number(getComputedStyle(document.body).backgroundColor.match(/\d+/)) < 128);
  assert.equal(await isDark(), true);
  await page.getByRole("button", { name: "Theme: auto" }).click();
  await page.reload();
  await page.getByRole("button", { name: "Theme: light" }).waitFor();
  assert.equal(await isDark(), false);
});

test("a citation has an address, and its pane gives way to the next question", async (t) => {
  const page = await visit(t, `${service.url}/${await service.answered(QUESTION)}`);
  await page.locator(".citation .line", { hasText: TAX_LINE }).click();
  await page.waitForURL(/cite=/);
  await page.reload();
  assert.equal((await quotedLines(page)).at(-1), `6 ${TAX_LINE}`);
  await page.locator("textarea").focus();
  await page.keyboard.press("Escape");
  assert.ok((await page.locator(".source").isHidden()) && (await hasFocus(page.locator("textarea"))));

  await page.locator(".citation .line", { hasText: TAX_LINE }).click();
  await quotedLines(page);
  await ask(page, "who calls total_with_tax?");
  assert.ok(await page.locator(".source").isHidden());
});

test("a long question is folded, and what was typed outlives a starter and a refusal", async (t) => {
  const page = await visit(t, service.url, { expected: /status of 413/ });
  const box = page.locator("textarea");
  await box.fill("my own words");
  await page.locator(".starter").first().click();
  await page.locator(".starter").last().click();
  assert.match(await box.inputValue(), /^my own words\n[^\n]+\?$/);

  const tooLong = "tax ".repeat(5001).trim();
  await submit(page, tooLong);
  await assertHolds(page.getByRole("alert"), "shorten it");
  assert.equal(await box.inputValue(), tooLong);

  const frame = '  File "shop/pricing.py", line 6, in total_with_tax\n';
  const turn = await ask(page, `Traceback (most recent call last):\n${frame.repeat(41)}TypeError: bad rate`);
  assert.ok(await isOnScreen(turn.locator(".confidence")));
  await turn.getByRole("button", { name: "Show all 43 lines" }).click();
  assert.ok(!(await isOnScreen(turn.locator(".confidence"))));
});

test("older conversations can be paged to and searched for", async (t) => {
  await service.answered("who calls place_order, 100% surely?");
  for (let asked = 0; asked < 55; asked++) await service.answered("who calls round_half_up?");
  const page = await visit(t, service.url);
  const [all, oldest] = [page.locator(".past"), page.locator(".past", { hasText: "100% surely" })];
  await all.nth(49).waitFor();
  assert.equal(await oldest.count(), 0);
  await page.getByRole("button", { name: "Show older" }).click();
  await oldest.waitFor();
  await page.getByLabel("Search past questions").fill("% SURELY");
  await all.nth(1).waitFor({ state: "detached" });
  await all.click();
  await comesToHold(page.locator(".question"), "100% surely");
});
