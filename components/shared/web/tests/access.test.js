// A service that needs a token.

/** @import {Page} from "playwright-core" */
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { ask, assertHolds, quotedLines, visit } from "./rig/browser.js";
import { startService } from "./rig/service.js";
import { QUESTION, TAX_LINE } from "./rig/shop.js";

const [FULL, ASK_ONLY] = ["a-token-that-can-do-everything", "a-token-that-can-only-ask"];
const expected = /status of 401/;

const service = await startService({ INQUEST_TOKEN: FULL, INQUEST_ASK_TOKEN: ASK_ONLY });
after(service.stop);
await service.index();

/** @param {Page} page @param {string} token */
async function signIn(page, token) {
  await page.getByLabel("Token", { exact: true }).fill(token);
  await page.keyboard.press("Enter");
}

test("a link asks for the token until it is right, and the tab alone keeps it", async (t) => {
  const page = await visit(t, `${service.url}/${await service.answered(QUESTION)}`, { expected });
  await signIn(page, "a-wrong-token");
  await assertHolds(page.getByRole("alert"), "not accepted");
  await page.keyboard.press("Escape");
  await signIn(page, FULL);
  await page.locator(".citation .line", { hasText: TAX_LINE }).click();
  assert.equal((await quotedLines(page)).at(-1), `6 ${TAX_LINE}`);

  await page.reload();
  await page.getByRole("link", { name: "Repositories" }).click();
  await page.getByRole("button", { name: "Remove shop" }).waitFor();
  const holders = () =>
    page.evaluate((token) => [sessionStorage, localStorage].map((each) => Object.values(each).includes(token)), FULL);
  assert.deepEqual(await holders(), [true, false]);

  await page.getByRole("button", { name: "Forget token" }).click();
  await page.getByRole("dialog", { name: "This service needs a token" }).waitFor();
  assert.deepEqual(await holders(), [false, false]);
});

test("an ask-only token can ask, and is offered nothing else", async (t) => {
  const page = await visit(t, `${service.url}/#/repositories`, { expected });
  await signIn(page, ASK_ONLY);
  await page.locator(".repository").waitFor();
  assert.equal(await page.locator("main :is(button, input)").count(), 0);
  await page.getByRole("link", { name: "Ask about shop" }).click();
  await assertHolds(await ask(page, QUESTION), TAX_LINE);
});

test("the controls follow a token of the other kind", async (t) => {
  const page = await visit(t, `${service.url}/#/repositories`, { expected: /status of 40[13]/ });
  await signIn(page, FULL);
  await page.route("**/refresh", (route) => route.fulfill({ status: 401 }), { times: 1 });
  await page.getByRole("button", { name: "Refresh shop" }).click();
  await signIn(page, ASK_ONLY);
  await page.getByRole("button", { name: "Remove shop" }).waitFor({ state: "detached" });
  assert.equal(await page.locator("main :is(button, input)").count(), 0);
});
