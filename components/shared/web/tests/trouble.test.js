// A service that is busy, cut off or smaller. The browser stands in for the routes that misbehave.

/** @import {Route} from "playwright-core" */
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { ask, assertHolds, comesToHold, quotedLines, submit, visit } from "./rig/browser.js";
import { startService } from "./rig/service.js";
import { QUESTION, TAX_LINE } from "./rig/shop.js";

const service = await startService();
after(service.stop);
await service.index();

/** @param {number} status @param {string} error */
const refuse = (status, error) => (/** @type {Route} */ route) =>
  route.fulfill({ status, json: { detail: { error } } });

/** @param {string} body */
const stream = (body) => (/** @type {Route} */ route) => route.fulfill({ contentType: "text/event-stream", body });

test("each way that a question can fail is explained, and it can be tried again", async (t) => {
  const page = await visit(t, service.url, { expected: /status of 429|ERR_FAILED/ });
  /** @type {[(route: Route) => Promise<void>, string][]} */
  const failures = [
    [refuse(429, "too many questions"), "The service is busy"],
    [(route) => route.abort(), "The service cannot be reached"],
    [
      stream(': hello\n\nevent: novel\ndata: ?\n\nevent: error\ndata: {"detail":{"error":"the index is damaged"}}\n\n'),
      "The index is damaged.",
    ],
    [stream('event: stage_started\ndata: {"stage":"navigator","model":null}\n\n'), "The connection was lost"],
  ];
  for (const [place, [handler, message]] of failures.entries()) {
    await page.route("**/api/query/stream", handler, { times: 1 });
    await (place === 0 ? submit(page, QUESTION) : page.getByRole("button", { name: "Try again" }).click());
    await assertHolds(page.getByRole("alert"), message);
    assert.equal(await page.locator("textarea").inputValue(), QUESTION);
  }
  await page.getByRole("button", { name: "Try again" }).click();
  await assertHolds(page.locator(".answer"), TAX_LINE);
  assert.deepEqual(await page.locator(".question").allTextContents(), [QUESTION]);
});

test("a page that could not load can be tried again", async (t) => {
  const page = await visit(t, service.url, {
    expected: /status of 503/,
    prepare: (blank) => blank.route("**/api/access", refuse(503, "the service is shutting down"), { times: 1 }),
  });
  await assertHolds(page.getByRole("alert"), "The service is shutting down.");
  await page.getByRole("button", { name: "Try again" }).click();
  assert.equal(await page.getByLabel("Repository", { exact: true }).inputValue(), "shop");
});

test("an answer that was not recorded says so, and offers no link or trace", async (t) => {
  const page = await visit(t, service.url);
  const reply = await (
    await page.request.post(`${service.url}/api/query`, { data: { question: QUESTION, repo_name: "shop" } })
  ).json();
  reply.warnings.push("this answer was not recorded: the database is down");
  await page.route("**/api/query/stream", stream(`event: answer\ndata: ${JSON.stringify(reply)}\n\n`));
  const turn = await ask(page, QUESTION);
  await assertHolds(turn, "This answer was not recorded");
  assert.equal(await turn.locator(".trace").or(turn.getByText("Copy link")).count(), 0);
  assert.equal(page.url(), `${service.url}/#/ask/shop`);
});

test("a job shows its progress, and why it failed", async (t) => {
  const page = await visit(t, `${service.url}/#/repositories`);
  const job = {
    id: "7",
    repo_name: "shop",
    state: "running",
    phase: "indexing",
    done: 30,
    total: 120,
    message: "",
    error: "",
  };
  await page.route(/\/api\/(jobs\/7|repositories\/shop\/refresh)$/, (route) => route.fulfill({ json: job }));
  await page.getByRole("button", { name: "Refresh shop" }).click();
  await page.getByText("Reading files · 30 of 120").waitFor();
  assert.equal(await page.getByRole("progressbar").getAttribute("value"), "0.25");
  Object.assign(job, { state: "failed", error: "the disk is full" });
  await assertHolds(page.locator(".job[data-state=failed]"), "The disk is full.");
  await page.getByRole("button", { name: "Dismiss" }).click();
  assert.equal(await page.locator(".job").count(), 0);
});

test("with only the routes that ask and trace, the rest is hidden and citations still open", async (t) => {
  const page = await visit(t, service.url, {
    expected: /status of 404/,
    prepare: (blank) => blank.route(/\/api\/(?!query$|trace\/)/, refuse(404, "no such route")),
  });
  await page.getByRole("textbox", { name: "Repository" }).fill("shop");
  await ask(page, QUESTION);
  await page.reload();
  await page.locator(".citation .line", { hasText: TAX_LINE }).click();
  assert.equal((await quotedLines(page)).at(-1), `6 ${TAX_LINE}`);
  await assertHolds(page.locator(".source-body"), "Adds tax to a subtotal");
  assert.deepEqual(await page.getByRole("navigation").getByRole("link").allInnerTexts(), ["Inquest", "New question"]);
  assert.equal(await page.getByRole("combobox").count(), 0);
});

test("a list of repositories that cannot be read says so, and can be tried again", async (t) => {
  let isDown = true;
  const page = await visit(t, `${service.url}/#/repositories`, {
    expected: /status of 503/,
    prepare: (blank) =>
      blank.route("**/api/repositories", (route) =>
        isDown ? refuse(503, "the database is down")(route) : route.continue(),
      ),
  });
  await assertHolds(page.getByRole("alert"), "The database is down.");
  isDown = false;
  await page.getByRole("button", { name: "Try again" }).click();
  await page.locator(".repository").waitFor();
});

test("look-ups, a retry, a stand-in and the answer so far are shown while a question runs", async (t) => {
  const events = [
    ["stage_started", { stage: "navigator", model: "big" }],
    ["look_up", { tool: "grep", target: "rate in shop", summary: "2 of 2 lines" }],
    ["retry", { attempt: 2, reason: "the provider timed out" }],
    ["stage_finished", { stage: "navigator", latency_ms: 5, error: "no reply" }],
    ["stage_started", { stage: "navigator", model: null }],
    ["answer_text", { text: "Dropped", restart: false }],
    ["answer_text", { text: "It **rounds", restart: true }],
    ["answer_text", { text: "** [4].", restart: false }],
  ];
  const page = await visit(t, service.url);
  // A route's reply ends at once, and this one has to stay open.
  await page.evaluate(
    (text) => {
      const real = fetch;
      const body = new ReadableStream({ start: (controller) => controller.enqueue(new TextEncoder().encode(text)) });
      window.fetch = async (url, options) => (url === "api/query/stream" ? new Response(body) : real(url, options));
    },
    events.map(([name, data]) => `event: ${name}\ndata: ${JSON.stringify(data)}\n\n`).join(""),
  );
  await submit(page, QUESTION);
  await comesToHold(page.locator(".draft strong"), "rounds");
  assert.equal(await page.locator(".draft").textContent(), "It rounds·.");
  for (const text of ["rate in shop", "The provider timed out. Try 2", "Standing in, with no model"])
    await assertHolds(page.locator(".progress"), text);
});
