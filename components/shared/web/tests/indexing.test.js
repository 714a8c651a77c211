// From an empty service to a citation, and the care of repositories.

import assert from "node:assert/strict";
import { test } from "node:test";
import { ask, assertHolds, comesToHold, hasFocus, isOnScreen, quotedLines, visit } from "./rig/browser.js";
import { serviceFor } from "./rig/service.js";
import { commit, PRICING, QUESTION, REASON, TAX_LINE } from "./rig/shop.js";

test("a path is indexed and asked, and a citation opens its source beside the answer", async (t) => {
  const service = await serviceFor(t);
  const page = await visit(t, service.url);
  await page.getByLabel("Git URL or path").fill(service.shop);
  assert.equal(await page.getByLabel("Name").inputValue(), "shop");
  await page.getByRole("button", { name: "Index" }).click();

  const turn = await ask(page, QUESTION);
  await assertHolds(turn, "No model wrote this answer");
  await assertHolds(turn.locator(".timeline"), REASON);
  await comesToHold(turn.locator(".timeline .line.removed"), "tax = subtotal * rate");
  await turn.locator(".citation .line", { hasText: TAX_LINE }).click();
  assert.equal((await quotedLines(page)).at(-1), `6 ${TAX_LINE}`);
  assert.deepEqual(await page.locator(".source .line").allTextContents(), PRICING.trimEnd().split("\n"));
  await page.locator(".source .syntax-keyword").first().waitFor();
  const keywords = await page.locator(".source .syntax-keyword").allTextContents();
  assert.deepEqual(keywords, ["from", "import", "def", "return"]);
  assert.ok(
    (await isOnScreen(page.locator(".source .quoted").last())) &&
      (await isOnScreen(turn.getByRole("heading", { name: QUESTION }))),
  );

  await turn.getByRole("button", { name: "Round tax to the nearest cent" }).click();
  await assertHolds(page.locator(".source .message"), REASON);
  await comesToHold(page.locator(".source .line.added"), TAX_LINE);
});

test("URLs and paths are told apart and named, and a refusal is explained", async (t) => {
  const service = await serviceFor(t);
  const page = await visit(t, service.url, { expected: /status of 4\d\d/ });
  const [place, name] = [page.getByLabel("Git URL or path"), page.getByLabel("Name")];
  for (const [typed, kind, named] of [
    ["https://example.org/team/billing.git/", "A git URL", "billing"],
    ["git@example.org:ledger.git", "A git URL", "ledger"],
    ["example.org/team/stock", "A git URL", "stock"],
    ["https://example.org/team/shop/tree/main", "A git URL", "shop"],
    ["https://example.org/group/team/shop/-/blob/main/a.py", "A git URL", "shop"],
    ["https://example.org/team/shop?tab=readme-ov-file", "A git URL", "shop"],
    ["https://example.org/team/shop#readme", "A git URL", "shop"],
    ["https://ann:secret@example.org/team/shop", "refreshing will fail", "shop"],
    ["./code/my shop/", "A path", "my shop"],
  ]) {
    await place.fill(typed);
    await assertHolds(page.locator(".kind"), kind);
    assert.equal(await name.inputValue(), named);
  }
  await name.fill("mine");
  await place.fill(`${service.shop}-missing`);
  assert.equal(await name.inputValue(), "mine");
  await place.press("Enter");
  await assertHolds(page.locator("[role=alert], .job[data-state=failed]"), "shop-missing");
  await place.fill(" ");
  assert.equal(await page.getByRole("alert").count(), 0);
  await place.press("Enter");
  await assertHolds(page.getByRole("alert"), "Enter a git URL, or the path of a folder");
});

test("a refresh is followed, and an old answer still shows what it cited", async (t) => {
  const service = await serviceFor(t);
  await service.index();
  const link = `${service.url}/${await service.answered(QUESTION)}`;
  const page = await visit(t, service.url, { expected: /status of 404/ });
  const pane = page.getByRole("dialog", { name: "Source" });
  /** @param {string} pricing */
  async function change(pricing) {
    commit(service.shop, "Change the pricing", { "shop/pricing.py": pricing });
    await page.getByRole("link", { name: "Repositories" }).click();
    await page.getByRole("button", { name: "Refresh shop" }).click();
    await assertHolds(page.locator(".job[data-state]"), "Indexed");
    await page.goto(link);
    await page.locator(".citation .line", { hasText: TAX_LINE }).click();
  }

  await change(`import decimal\nimport math\n${PRICING}`);
  assert.equal((await quotedLines(page)).at(-1), `8 ${TAX_LINE}`);
  await assertHolds(pane, "The cited lines have moved");

  await change(PRICING.replace(TAX_LINE, "tax = 0"));
  assert.equal((await quotedLines(page)).at(-1), `6 ${TAX_LINE}`);
  await assertHolds(pane, "These are the lines as they were cited");
});

test("a repository is removed only once that is confirmed", async (t) => {
  const service = await serviceFor(t);
  await service.index();
  const page = await visit(t, `${service.url}/#/repositories`);
  await page.getByRole("button", { name: "Remove shop" }).click();
  await page.getByRole("button", { name: "Cancel" }).click();
  await page.reload();
  await assertHolds(page.locator(".repository"), "7 files");

  await page.getByRole("button", { name: "Remove shop" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Remove" }).click();
  await page.getByRole("heading", { name: "No repositories yet" }).waitFor();
  assert.ok(await hasFocus(page.getByRole("heading", { name: "Repositories", exact: true })));
  assert.deepEqual(await (await page.request.get(`${service.url}/api/repositories`)).json(), { repositories: [] });

  await service.index("other");
  await page.goto(`${service.url}/#/ask/shop`);
  await page.getByRole("heading", { name: "shop is not here" }).waitFor();
});
