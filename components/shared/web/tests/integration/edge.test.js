// Every view on a Spin edge, which the end-to-end tests start.

import assert from "node:assert/strict";
import { test } from "node:test";
import { ask, comesToHold, pressWord, visit } from "../rig/browser.js";

const url = process.env.EDGE_URL ?? assert.fail("EDGE_URL is not set; run this test with tests/run");

test("the front page, browsing, search, review and an answer all work", async (t) => {
  // An edge has no list of jobs or conversations, and does not stream.
  const page = await visit(t, `${url}/#/repo/shop`, { expected: /status of 404/ });
  await page.locator(".box", { hasText: "pricing.py" }).click();
  await pressWord(page, 4, "total_with_tax");
  await comesToHold(page.locator(".side"), "place_order");

  await page.goto(`${url}/#/search/shop?q=tax`);
  await comesToHold(page.locator(".citation"), "shop/pricing.py");
  await page.getByRole("link", { name: "Review" }).click();
  await page.getByRole("link", { name: /^Round tax/ }).click();
  await comesToHold(page.locator(".findings"), "total_with_tax");

  await page.getByRole("link", { name: "Ask", exact: true }).click();
  const turn = await ask(page, "why is tax rounded to the nearest cent?");
  await turn.getByRole("button", { name: /^Citation 1/ }).click();
  await page.locator(".source .quoted").first().waitFor();
});
