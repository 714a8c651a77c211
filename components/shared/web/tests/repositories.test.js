// Several repositories, their names, and jobs that hang or fail.

import assert from "node:assert/strict";
import { renameSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { add, ask, assertHolds, comesToHold, quotedLines, visit } from "./rig/browser.js";
import { startForge } from "./rig/forge.js";
import { serviceFor } from "./rig/service.js";
import { commit } from "./rig/shop.js";

/** A folder with nearly the same files as every other. @param {string} folder @param {string} owner */
function makeTwin(folder, owner) {
  commit(folder, `Charge twice, because the bank of ${owner} halves it`, {
    [owner === "beta" ? "LICENSE.md" : "LICENSE"]: `MIT License\n\nCopyright of ${owner}\n`,
    "billing.py": `def charge_card(amount):\n    return amount * 2\n\n\ndef pay_${owner}():\n    return charge_card(1)\n`,
  });
  return folder;
}

test("two repositories answer together, each with its own lines and commits, and a follow-up keeps both", async (t) => {
  const service = await serviceFor(t);
  for (const name of ["alpha", "beta"]) await service.index(name, makeTwin(join(service.root, name), name));
  const page = await visit(t, service.url);
  await page.getByLabel("Also ask another repository").selectOption("beta");
  const why = await ask(page, "why does charge_card double the amount?");
  for (const name of ["alpha", "beta"]) {
    await assertHolds(why.locator(".moment", { hasText: `bank of ${name}` }).locator(".of-repository"), name);
    await why
      .locator(".citation", { has: page.locator(".of-repository", { hasText: name }) })
      .first()
      .click();
    await comesToHold(page.locator(".source-body"), `pay_${name}`);
    await assertHolds(page.locator(".source h2"), name);
  }
  await page.reload();
  const callers = await ask(page, "who calls charge_card?");
  for (const text of ["pay_alpha", "pay_beta"]) await assertHolds(callers, text);
  const licence = await ask(page, "what does LICENSE say?");
  for (const text of ["Copyright of alpha", "Copyright of beta"]) await assertHolds(licence, text);
});

test("an old citation is not shown from another repository that has taken the name", async (t) => {
  const service = await serviceFor(t);
  await service.index("shop", makeTwin(join(service.root, "first"), "first"));
  const link = `${service.url}/${await service.answered("who calls charge_card?")}?cite=1`;
  await fetch(`${service.url}/api/repositories/shop`, { method: "DELETE" });
  await service.index("shop", makeTwin(join(service.root, "second"), "second"));
  const page = await visit(t, link);
  assert.deepEqual(await quotedLines(page), ["1 def charge_card(amount):"]);
  await assertHolds(page.locator(".source"), "is not the one that was asked. These are the lines as they were cited.");
  assert.doesNotMatch(await page.locator(".source").innerText(), /pay_second/);
  await assertHolds(page.locator(".dock"), "cannot go on");
});

test("adding a folder again does not rename it, a name is measured in characters, and a moved folder says so", async (t) => {
  const service = await serviceFor(t);
  const page = await visit(t, `${service.url}/#/repositories`, { expected: /status of 409/ });
  const name = "支".repeat(100);
  await add(page, service.shop, name);
  await comesToHold(page.locator(".repository"), "Last refreshed just now");
  await add(page, service.shop);
  await assertHolds(page.getByRole("alert"), `Already added as ${name}`);

  await page.getByRole("button", { name: "Dismiss" }).click();
  await page.getByRole("button", { name: "Refresh" }).dblclick();
  await comesToHold(page.locator(".job[data-state=done]"), "Indexed");
  assert.equal((await (await fetch(`${service.url}/api/jobs`)).json()).jobs.length, 2);

  renameSync(service.shop, `${service.shop}-moved`);
  await page.getByRole("button", { name: "Refresh" }).click();
  await comesToHold(page.locator(".repository .notice"), "Last refreshed");
  assert.deepEqual(await page.locator(".repository h2").allTextContents(), [name]);
});

test("a folder goes ahead of clones that hang, which stay in view and can be cancelled", async (t) => {
  const forge = await startForge(t);
  const service = await serviceFor(t, forge.settings);
  const page = await visit(t, service.url);
  for (const name of ["one", "two"]) {
    await add(page, `${forge.url}/hangs/${name}`);
    await comesToHold(page.locator(".job", { hasText: name }), "Cloning");
    assert.equal(await page.getByLabel("Git URL or path").inputValue(), `${forge.url}/hangs/${name}`);
  }
  await add(page, `${forge.url}/team/slow/tree/main`);
  await comesToHold(page.locator(".job", { hasText: "slow" }), "Waiting for its turn");
  await add(page, service.shop);
  const choices = page.getByLabel("Repository", { exact: true }).locator("option");
  await choices.waitFor({ state: "attached" });

  for (const name of ["one", "two"]) await page.getByRole("button", { name: `Cancel indexing ${name}` }).click();
  await page.locator(".job[data-state=cancelled]").nth(1).waitFor();
  await choices.nth(1).waitFor({ state: "attached" });
  assert.deepEqual(await choices.allTextContents(), ["shop", "slow"]);
});

test("a clone that failed unseen and a scheduled refresh that fails are both shown", async (t) => {
  const forge = await startForge(t);
  const service = await serviceFor(t, { ...forge.settings, INQUEST_REFRESH_SECONDS: "2" });
  await service.post("/api/index", { repo_url: `${forge.url}/team/kept` });
  forge.isDown = true;
  await assert.rejects(service.post("/api/index", { repo_url: `${forge.url}/team/lost` }));
  const listed = async () => (await (await fetch(`${service.url}/api/repositories`)).json()).repositories[0];
  for (let tries = 0; !(await listed()).refresh_error; tries++) {
    assert.ok(tries < 1000, "no refresh failed");
    await new Promise((resolve) => setTimeout(resolve, 200));
  }

  const page = await visit(t, `${service.url}/#/repositories`);
  await assertHolds(page.locator(".job[data-state=failed]"), "lost");
  for (const text of ["kept could not be refreshed", "Last refreshed", "the code as it was then"])
    await assertHolds(page.locator(".repository"), text);
  await page.getByRole("button", { name: "Dismiss" }).click();
  await Promise.all([page.reload(), page.waitForResponse("**/api/jobs")]);
  await page.getByRole("link", { name: "Ask about kept" }).click();
  await assertHolds(page.locator(".home .notice"), "kept could not be refreshed");
  assert.equal(await page.locator(".job").count(), 0);
});

test("a full queue says so, and keeps what was entered", async (t) => {
  const forge = await startForge(t);
  const service = await serviceFor(t, { ...forge.settings, INQUEST_QUEUED_JOBS: "1" });
  const page = await visit(t, service.url, { expected: /status of 429/ });
  for (const [name, state] of [
    ["one", "Cloning"],
    ["two", "Cloning"],
    ["three", "Waiting"],
  ]) {
    await add(page, `${forge.url}/hangs/${name}`);
    await comesToHold(page.locator(".job", { hasText: name }), state);
  }
  await add(page, `${forge.url}/team/four`);
  await assertHolds(page.getByRole("alert"), "The queue is full");
  await page.getByRole("button", { name: "Cancel indexing three" }).click();
  await page.locator(".job[data-state=cancelled]").waitFor();
  await page.getByRole("button", { name: "Index", exact: true }).click();
  await comesToHold(page.locator(".job", { hasText: "four" }), "Waiting");
});
