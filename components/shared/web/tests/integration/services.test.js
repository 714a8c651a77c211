// The page over PostgreSQL, vectors, https and a plugin. The end-to-end tests supply what these need.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { test } from "node:test";
import { add, ask, assertHolds, comesToHold, visit } from "../rig/browser.js";
import { startForge } from "../rig/forge.js";
import { serviceFor } from "../rig/service.js";
import { QUESTION, TAX_LINE } from "../rig/shop.js";

/** @param {string} name */
const given = (name) => process.env[name] ?? assert.fail(`${name} is not set; run this test with tests/run`);

test("with PostgreSQL, jobs are cancelled, repositories dated, and conversations searched", async (t) => {
  const [server, database] = [given("INQUEST_TEST_DB_URL"), `page_${process.pid}`];
  execFileSync("psql", [server, "--command", `CREATE DATABASE ${database}`]);
  const forge = await startForge(t);
  const service = await serviceFor(t, { ...forge.settings, INQUEST_DB_URL: server.replace(/[^/]+$/, database) });
  const page = await visit(t, `${service.url}/#/repositories`);
  await add(page, `${forge.url}/hangs/one`);
  await page.getByRole("button", { name: "Cancel indexing one" }).click();
  await page.locator(".job[data-state=cancelled]").waitFor();
  await add(page, service.shop);
  await comesToHold(page.locator(".repository"), "Last refreshed just now");

  await service.answered("who calls place_order?");
  await page.getByRole("link", { name: "Ask about shop" }).click();
  await assertHolds(await ask(page, QUESTION), TAX_LINE);
  await page.locator(".past").nth(1).waitFor();
  await page.getByLabel("Search past questions").fill("PLACE_");
  await page.locator(".past").nth(1).waitFor({ state: "detached" });
  await page.locator(".past").click();
  await comesToHold(page.locator(".question"), "place_order");
});

test("with vectors, the card counts them and a search finds other words", async (t) => {
  const endpoint = createServer(async (request, response) => {
    const { input } = /** @type {{input: string[]}} */ (await json(request));
    const embed = (/** @type {string} */ text) =>
      /parcel_weight|heaviness/.test(text) ? [1, 0, 0.1] : [0, 1, text.length % 3];
    response.end(JSON.stringify({ data: input.map((text, index) => ({ index, embedding: embed(text) })) }));
  });
  await once(endpoint.listen(0, "127.0.0.1"), "listening");
  t.after(() => endpoint.close().closeAllConnections());
  const { port } = /** @type {import("node:net").AddressInfo} */ (endpoint.address());
  const service = await serviceFor(t, {
    INQUEST_EMBEDDINGS: `http://127.0.0.1:${port}/v1`,
    INQUEST_EMBEDDINGS_MODEL: "synonyms",
  });
  await service.index();
  const page = await visit(t, `${service.url}/#/repositories`);
  for (let tries = 0; !(await page.locator(".repository").innerText()).includes("vectors 100%"); tries++) {
    assert.ok(tries < 300, "the vectors were not filled in");
    await page.waitForTimeout(1200);
    await page.reload();
  }
  await page.waitForTimeout(1200);
  await page.goto(`${service.url}/#/search/shop?q=postage heaviness`);
  await assertHolds(page.locator(".citation").first(), "parcel_weight");
});

test("over https, a redirect is explained and the form kept, and the address that it names is cloned", async (t) => {
  const [key, cert] = ["key.pem", "cert.pem"].map((name) => join(given("TEST_CERTIFICATE"), name));
  const forge = await startForge(t, { key: readFileSync(key), cert: readFileSync(cert) });
  const service = await serviceFor(t, { ...forge.settings, GIT_SSL_CAINFO: cert });
  const page = await visit(t, service.url);
  await add(page, `${forge.url}/moved/shop`);
  await assertHolds(page.locator(".job[data-state=failed]"), "redirects to another address");
  assert.equal(await page.getByLabel("Git URL or path").inputValue(), `${forge.url}/moved/shop`);
  await add(page, `${forge.url}/team/shop?tab=readme-ov-file`);
  const turn = await ask(page, QUESTION);
  await assertHolds(turn, TAX_LINE);
  await turn.getByRole("link", { name: "shop", exact: true }).waitFor();
});

test("a claim that a verifier rejects is marked in the answer, the pane and the trace", async (t) => {
  const service = await serviceFor(t);
  mkdirSync(join(service.data, "presets"), { recursive: true });
  writeFileSync(join(service.data, "presets/verified.toml"), given("REJECTING_PRESET"));
  await service.index();
  const page = await visit(t, service.url);
  await page.getByLabel("Preset", { exact: true }).selectOption("verified");
  const turn = await ask(page, "who calls total_with_tax?");
  await turn.locator(".citation.unverified", { hasText: "Rejected" }).click();
  await assertHolds(page.locator(".source-claim"), "A verifier rejected it");
  await turn.locator(".trace > summary").click();
  await turn.locator(".stage").first().waitFor();
  const trace = (await turn.locator(".waterfall").textContent()) ?? "";
  assert.match(trace, /Failed: a verifier rejected it.*Claim 1 is rejected/);
});
