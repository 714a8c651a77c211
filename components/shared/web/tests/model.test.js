// Answers that a model wrote: their stages, markers, doubts and trace, and hostile text throughout.

import assert from "node:assert/strict";
import { EventEmitter, once } from "node:events";
import { after, beforeEach, test } from "node:test";
import { ask, assertHolds, comesToHold, isOnScreen, quotedLines, submit, visit } from "./rig/browser.js";
import { startModel } from "./rig/model.js";
import { startService } from "./rig/service.js";
import { HOSTILE_PATH, MARKUP, QUESTION, TAX_LINE } from "./rig/shop.js";

const model = await startModel();
after(model.stop);
const service = await startService(model.settings);
after(service.stop);
await service.index();
beforeEach(() => void Object.assign(model, { script: {}, calls: [] }));

test("stages are shown as they run, and then in the trace with their tokens", async (t) => {
  const page = await visit(t, service.url);
  const states = () => page.locator(".step").evaluateAll((steps) => steps.map((step) => step.dataset.state));
  const gate = new EventEmitter();
  const opened = once(gate, "open");
  model.script = { analyst: () => opened.then(() => ({})) };
  await submit(page, QUESTION);
  await assertHolds(page.locator(".step[data-state=running]", { hasText: "Analyst" }), "scripted");
  assert.deepEqual(await states(), ["done", "running", "waiting", "waiting"]);
  await assertHolds(page.locator(".step-files"), "shop/pricing.py");
  gate.emit("open");

  await page.locator(".trace > summary").click();
  const critic = page.locator(".stage", { has: page.locator(".stage-name", { hasText: "Critic" }) });
  await critic.locator("> summary").click();
  assert.deepEqual(await page.locator(".stage-name").allTextContents(), [
    "Navigator",
    "Analyst",
    "Critic",
    "Synthesiser",
  ]);
  for (const text of ["1,200 in · 80 out", "Saw names only", "Sound."]) await assertHolds(critic, text);
  await assertHolds(page.locator(".waterfall .footnote"), "5,120 tokens");
  const starts = await page
    .locator(".stage .segment")
    .evaluateAll((bars) => bars.map((bar) => bar.getBoundingClientRect().left));
  assert.ok(starts[0] < starts[3] && starts.every((start, place) => start >= (starts[place - 1] ?? 0)), `${starts}`);
});

test("verified and unverified citations differ, and the confidence says what it cost", async (t) => {
  model.script = {
    analyst: (call) => ({
      claims: [call.claim(TAX_LINE), call.claim("tax = floor(subtotal)", TAX_LINE)],
      gaps: ["Refunds were not seen."],
    }),
    synthesiser: () => ({ answer: "It rounds [1], then floors [2] in `floor_all_taxes` [7].", citations: [1, 2] }),
  };
  const page = await visit(t, service.url);
  const turn = await ask(page, QUESTION);
  assert.deepEqual(await turn.locator(".prose .marker").allTextContents(), ["1", "2", "?"]);
  const borders = await turn
    .locator(".citation")
    .evaluateAll((cards) => cards.map((card) => getComputedStyle(card).borderStyle));
  assert.deepEqual(borders, ["solid", "dashed"]);
  await assertHolds(turn.locator(".notice", { hasText: "Doubtful" }), "floor_all_taxes");
  await assertHolds(turn.locator(".gaps"), "Refunds were not seen.");

  await turn.locator(".confidence > summary", { hasText: "1 of 2 quotes verified" }).click();
  await assertHolds(turn.locator(".terms"), "1 of 2 claims failed their check");
  const terms = (await turn.locator(".term .value").allTextContents()).map((value) => Number(value.replace("−", "-")));
  const shown = Number(await turn.locator(".confidence > summary .value").innerText());
  assert.ok(Math.abs(terms.reduce((sum, term) => sum + term) - shown) < 0.011, `${terms} do not add up to ${shown}`);

  await turn.getByRole("button", { name: "Citation 1: shop/pricing.py:6, verified" }).click();
  assert.deepEqual(await quotedLines(page), [`6 ${TAX_LINE}`]);
  await turn.getByRole("button", { name: /^Citation 2: .*, not verified/ }).click();
  await page.locator(".source .searched").first().waitFor();
  assert.equal(await page.locator(".source .quoted").count(), 0);
  await assertHolds(page.locator(".source-claim"), "The quote is not there.");
});

test("markup in a file, its name, a commit, a question and a model's replies stays text", async (t) => {
  const links = "[here](javascript:alert(4)) ![image](/static/missing.png)";
  model.script = {
    analyst: (call) => ({
      claims: [{ ...call.claim(MARKUP, "def render_banner"), text: MARKUP }],
      hypothesis: MARKUP,
      gaps: [MARKUP],
    }),
    critic: () => ({ summary: "<img src=x>" }),
    synthesiser: () => ({ answer: `It returns ${MARKUP} [1]. See ${links}.\n\n\`\`\`html\n${MARKUP}\n\`\`\`` }),
  };
  const page = await visit(t, service.url);
  const question = `why does render_banner return ${MARKUP}?`;
  const turn = await ask(page, question);
  await turn.getByRole("button", { name: /^Citation 1/ }).click();
  assert.deepEqual(await quotedLines(page), [`2 return '${MARKUP}'`]);
  assert.equal(await page.locator(".source h2").innerText(), HOSTILE_PATH);
  assert.equal(await page.locator(".source .notice").count(), 0, "the file was not found by its name");
  await turn.locator(".trace > summary").click();
  await turn.locator(".stage").first().waitFor();
  await turn.locator("details").evaluateAll((all) => all.forEach((each) => each.setAttribute("open", "")));

  const holders = [
    ".question",
    ".prose > p",
    ".prose pre",
    ".citation",
    ".gaps",
    ".commits",
    ".waterfall",
    ".source-claim",
  ];
  for (const holder of holders) await assertHolds(page.locator(holder), MARKUP);
  await assertHolds(page.locator(".past[aria-current]"), question);
  await assertHolds(turn.locator(".prose"), links);
  assert.equal(await page.locator("body script, img:not(.brand img), [onerror], a:not([href^='#/'])").count(), 0);
});

test("a failed stage gives a degraded answer that says why", async (t) => {
  model.script = { critic: () => 400 };
  const turn = await ask(await visit(t, service.url), QUESTION);
  await assertHolds(turn.locator(".notice", { hasText: "Degraded answer" }), "Stage critic failed");
  await assertHolds(turn.locator(".prose"), "rounds each line");
  await turn.locator(".trace > summary").click();
  await turn.locator(".stage > summary", { hasText: "failed" }).click();
  await assertHolds(turn.locator(".stage[open] .notice"), "The script says no");
});

test("the chosen preset is used, and a follow-up carries the conversation to the model", async (t) => {
  const page = await visit(t, service.url);
  await page.getByLabel("Preset", { exact: true }).selectOption("fast");
  await ask(page, QUESTION);
  await ask(page, "who calls total_with_tax?");
  assert.deepEqual(
    model.calls.map((call) => call.stage),
    ["analyst", "analyst"],
  );
  assert.ok(model.calls[1].prompt.includes(QUESTION));
});

test("stopping a question hangs up on the model, and it can be asked again", { timeout: 300_000 }, async (t) => {
  const page = await visit(t, service.url);
  const analyst = new EventEmitter();
  const called = once(analyst, "call");
  model.script = { analyst: (call) => new Promise(() => analyst.emit("call", call)) };
  await submit(page, QUESTION);
  const [call] = await called;
  await page.getByRole("button", { name: "Stop" }).click();
  await call.closed;
  assert.equal(await page.locator("textarea").inputValue(), QUESTION);

  model.script = {};
  await page.getByRole("button", { name: "Ask again" }).click();
  await assertHolds(page.locator(".prose"), "rounds each line");
  assert.equal(await page.locator(".turn").count(), 1);
});

test("markers and Markdown as models write them cost no confidence", async (t) => {
  const page = await visit(t, service.url);
  const fence = '```python title="a/b.py"\nrate[1]\n```';
  for (const marked of ["signed[1][2].", "signed【1】【2】.", "signed [1-2]."]) {
    model.script = {
      analyst: (call) => ({ claims: [call.claim(TAX_LINE), call.claim("return subtotal + tax")] }),
      synthesiser: () => ({ answer: `It is _not_ ***both***, and is ${marked}\n\n---\n\n${fence}`, citations: [] }),
    };
    const turn = await ask(page, QUESTION);
    assert.deepEqual(await turn.locator(".prose .marker").allTextContents(), ["1", "2"]);
    assert.deepEqual(await turn.locator(".prose :is(em, pre)").allTextContents(), ["not", "both", "rate[1]"]);
    assert.deepEqual(await turn.locator(".notice").allTextContents(), []);
  }
});

test("the trace numbers claims as the answer does, and marks the one that failed", async (t) => {
  model.script = {
    analyst: (call) => ({
      claims: [
        { ...call.claim(TAX_LINE), text: "It rounds." },
        { ...call.claim("tax = floor(subtotal)", TAX_LINE), text: "It floors." },
      ],
    }),
    synthesiser: () => ({ answer: "It floors [2] and rounds [1].", citations: [2, 1] }),
  };
  const turn = await ask(await visit(t, service.url), QUESTION);
  await turn.locator(".trace > summary").click();
  await turn.locator(".waterfall .footnote").waitFor();
  assert.ok(await isOnScreen(turn.locator(".stage > summary").last()), "the trace is behind the question box");
  await turn.locator(".stage > summary", { hasText: "Analyst" }).click();
  const claims = turn.locator(".stage[open] li:has(.marker)");
  assert.deepEqual(await claims.allTextContents(), ["1 It floors. Failed: the quote is not there.", "2 It rounds."]);
  assert.doesNotMatch((await turn.textContent()) ?? "", /absent_name|coverage \d/);
});

test("a provider that hangs shows the time and can be tried again, and a reload keeps the question", async (t) => {
  const page = await visit(t, service.url, { prepare: (blank) => blank.clock.install() });
  model.script = { analyst: () => new Promise(() => {}) };
  const hanging = page.locator(".step[data-state=running]", { hasText: "Analyst" });
  await page.locator("textarea").fill(QUESTION);
  await page.getByRole("button", { name: "Ask", exact: true }).click();
  await hanging.waitFor();
  await page.reload();
  assert.equal(await page.locator("textarea").inputValue(), QUESTION);

  await page.locator("textarea").press("Enter");
  await hanging.waitFor();
  await page.clock.fastForward(60_000);
  await comesToHold(page.getByRole("timer"), /\d\d s so far/);
  await assertHolds(page.locator(".notice-warn"), "Nothing has come from");
  model.script = {};
  await page.getByRole("button", { name: "Try again" }).click();
  await assertHolds(page.locator(".answer"), "rounds each line");
  assert.deepEqual([await page.locator(".turn").count(), await page.locator("textarea").inputValue()], [1, ""]);

  await page.locator("textarea").fill("who calls total_with_tax?");
  await page.getByRole("button", { name: "Ask", exact: true }).dblclick();
  await page.locator(".answer").nth(1).waitFor();
});
