// Opens the page in Chromium, and fails the test on any console error, policy violation or request elsewhere.

/** @import {TestContext} from "node:test" */
/** @import {BrowserContextOptions, Locator, Page} from "playwright-core" */
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { after } from "node:test";
import { chromium } from "playwright-core";

/** Only a failing test waits this long. A first question may have to compile the components. */
const DEADLINE_MS = Number(process.env.PAGE_DEADLINE_MS ?? 180_000);

function findChromium() {
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const paths = (process.env.PATH ?? "").split(delimiter).flatMap((folder) => names.map((name) => join(folder, name)));
  return (
    process.env.CHROMIUM ?? paths.find(existsSync) ?? assert.fail("Install Chromium, or set CHROMIUM to its path.")
  );
}

// Playwright passes --no-sandbox itself, which root needs.
const browser = await chromium.launch({ executablePath: findChromium(), args: ["--disable-gpu", "--disable-quic"] });
after(() => browser.close());

/** A page goes on calling its service, so it has to be closed first. */
export const closePages = () => Promise.all(browser.contexts().map((context) => context.close()));

/**
 * @param {TestContext} t
 * @param {string} url
 * @param {BrowserContextOptions & {expected?: RegExp, prepare?: (page: Page) => Promise<unknown>}} [options]
 *   Chromium logs each failed request as an error. `expected` matches those that the test brings about.
 */
export async function visit(t, url, { expected, prepare, ...options } = {}) {
  const context = await browser.newContext({
    viewport: { width: 1440, height: 900 },
    reducedMotion: "reduce",
    ...options,
  });
  context.setDefaultTimeout(DEADLINE_MS);
  const page = await context.newPage();
  /** @type {string[]} */
  const faults = [];
  t.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  page.on("pageerror", (error) => faults.push(String(error.stack)));
  page.on("dialog", (dialog) => faults.push(`a script opened a dialog: ${dialog.message()}`) && dialog.dismiss());
  page.on("console", (message) => {
    const allowed = message.text().startsWith("Failed to load resource") && expected?.test(message.text());
    if (message.type() === "error" && !allowed) faults.push(`${message.text()} (${message.location().url})`);
  });
  await context.route(
    (address) => address.origin !== new URL(url).origin,
    (route) => faults.push(`a request went to ${route.request().url()}`) && route.abort(),
  );
  await page.addInitScript(() =>
    addEventListener("securitypolicyviolation", (event) => console.error(`broke ${event.violatedDirective}`)),
  );
  await prepare?.(page);
  const policy = (await page.goto(url))?.headers()["content-security-policy"];
  assert.match(policy ?? "", /default-src 'none'.*require-trusted-types-for 'script'/);
  return page;
}

/** @param {Page} page @param {string} question */
export async function submit(page, question) {
  const box = page.getByRole("textbox", { name: /^Ask a/ });
  await box.fill(question);
  await box.press("Enter");
}

/** Asks a question, and gives its turn once it is answered. @param {Page} page @param {string} question */
export async function ask(page, question) {
  await submit(page, question);
  const turn = page.locator("article.turn").last();
  await turn.locator(".answer, [role=alert]").waitFor();
  assert.deepEqual(await turn.getByRole("alert").allTextContents(), []);
  return turn;
}

/** The number and text of each line that the source pane marks as quoted. @param {Page} page */
export async function quotedLines(page) {
  const lines = page.locator(".source .quoted");
  await lines.first().waitFor();
  return lines.evaluateAll((all) => all.map((line) => `${line.dataset.number} ${line.textContent.trim()}`));
}

/** @param {Locator} locator @param {string} text */
export async function assertHolds(locator, text) {
  const whole = await locator.innerText();
  assert.ok(whole.includes(text), `${JSON.stringify(text)} is not in:\n${whole}`);
}

/** @param {Locator} locator */
export const hasFocus = (locator) => locator.evaluate((element) => element === document.activeElement);

/** Whether a user could see it without scrolling. @param {Locator} locator */
export const isOnScreen = (locator) =>
  locator.evaluate((element) => {
    const { left, top, height } = element.getBoundingClientRect();
    return element.contains(document.elementFromPoint(left + 8, top + height / 2));
  });

export const PHONE = { viewport: { width: 390, height: 780 }, isMobile: true, hasTouch: true };

/** @param {Page} page @param {string} place @param {string} [name] */
export async function add(page, place, name) {
  await page.getByLabel("Git URL or path").fill(place);
  if (name) await page.getByLabel("Name", { exact: true }).fill(name);
  await page.getByRole("button", { name: "Index", exact: true }).click();
}

/** Presses a word of a listing, once that is coloured. @param {Page} page @param {number} line @param {string} word */
export async function pressWord(page, line, word) {
  const row = page.locator(`.pressable .line[data-number="${line}"]`);
  await row.locator(".syntax-call", { hasText: word }).click();
}

/** Waits until it holds the text. @param {Locator} locator @param {string | RegExp} text */
export const comesToHold = (locator, text) => locator.filter({ hasText: text }).first().waitFor();
