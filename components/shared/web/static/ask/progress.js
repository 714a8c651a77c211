// Shows a question as it runs: its stages, what they look up, and the answer as it is written.

/** @import {Progress} from "../service/types.js" */
import { announce, el, fill } from "../drawing/dom.js";
import { capitalised, count, duration, figure, sentence } from "../drawing/format.js";
import { icon } from "../drawing/icons.js";
import { markdown } from "../drawing/markdown.js";
import { notice } from "../drawing/notices.js";

const MOST_FILES = 6;
/** After this long with no news, it says so and offers to start again. */
const SILENCE_MS = 15_000;
const BETWEEN_DRAFTS_MS = 120;

/** @type {Map<string, string>} */
const WORK = new Map([
  ["navigator", "Gathers evidence"],
  ["analyst", "Reasons from the evidence"],
  ["critic", "Looks for what was missed"],
  ["synthesiser", "Writes the answer"],
]);

/** @param {string} name @param {string} [work] */
function step(name, work = WORK.get(name)) {
  const [mark, detail, time] = [el("span", "step-mark"), el("span", "muted", work), el("span", "value muted")];
  const title = el("strong", "", capitalised(name));
  const row = el("li", { class: "step", "data-state": "waiting" }, mark, title, detail, time);
  return { name, row, mark, detail, time };
}

/** The answer so far. Its markers are not settled, so they lead nowhere. */
function draft() {
  const element = el("div", "draft");
  let [text, shown, isDrawing] = ["", "", false];
  /** @param {{text: string, restart: boolean}} more */
  async function add(more) {
    text = (more.restart ? "" : text) + more.text;
    if (isDrawing) return;
    isDrawing = true;
    while (shown !== text && element.isConnected) {
      shown = text;
      fill(element, await markdown(shown, () => el("span", "marker unsettled", "·")));
      await new Promise((resolve) => setTimeout(resolve, BETWEEN_DRAFTS_MS));
    }
    isDrawing = false;
  }
  return { element, add };
}

/** @param {{file_path: string}[]} evidence */
function files(evidence) {
  const paths = [...new Set(evidence.map((each) => each.file_path))];
  const rest = paths.length > MOST_FILES && el("span", "muted", `and ${paths.length - MOST_FILES} more`);
  return el(
    "div",
    "step-files",
    paths.slice(0, MOST_FILES).map((path) => el("span", "tag", path)),
    rest,
  );
}

/** @param {string[]} planned The preset's stages. A loop or a stand-in adds to them. @param {() => void} startAgain */
export function progress(planned, startAgain) {
  const waiting = planned.map((name) => step(name));
  const status = el("p", "step-status muted", el("span", "spinner"), "Starting");
  const list = el(
    "ol",
    "",
    waiting.map((each) => each.row),
  );
  const [elapsed, silence, written] = [el("span", { class: "elapsed value muted", role: "timer" }), el("p"), draft()];
  const stalled = notice("warn", "", silence);
  stalled.append(el("button", { class: "button", onclick: startAgain }, "Try again"));
  stalled.hidden = true;
  const stages = el("div", { class: "progress", role: "group", "aria-label": "Progress" }, status, list, elapsed);
  const element = el("div", "stack", stages, stalled, written.element);

  const began = Date.now();
  const started = new Set();
  let [lastNews, model] = [began, ""];
  /** @type {ReturnType<typeof step> | undefined} */
  let running;

  const clock = setInterval(() => {
    if (!element.isConnected) return clearInterval(clock);
    const seconds = (/** @type {number} */ since) => Math.floor((Date.now() - since) / 1000);
    fill(elapsed, `${seconds(began)} s so far`);
    stalled.hidden = Date.now() - lastNews < SILENCE_MS;
    fill(silence, `Nothing has come from ${model || "the service"} for ${seconds(lastNews)} seconds.`);
  }, 1000);

  /** @param {string} name */
  function nextStep(name) {
    const place = started.has(name) ? -1 : waiting.findIndex((each) => each.name === name);
    if (place >= 0) return waiting.splice(place, 1)[0];
    if (running?.row.dataset.state === "failed") return step(name, "Standing in, with no model");
    return step(name, started.has(name) ? "Again, with what was missing" : undefined);
  }

  /** @param {Progress} event */
  function report({ name, data }) {
    if (name !== "retry") lastNews = Date.now();
    if (name === "indexing") {
      const amount = data.total > 0 ? `: ${figure(data.done)} of ${count(data.total, "file")}` : "";
      fill(status, el("span", "spinner"), `Bringing ${data.repo_name} up to date${amount}`);
    } else if (name === "stage_started") {
      status.remove();
      [running, model] = [nextStep(data.stage), data.model ?? ""];
      started.add(data.stage);
      list.insertBefore(running.row, waiting.at(0)?.row ?? null);
      running.row.dataset.state = "running";
      fill(running.mark, el("span", "spinner"));
      fill(running.time, data.model);
      announce(`${capitalised(data.stage)} is running`);
    } else if (name === "stage_finished" && running) {
      running.row.dataset.state = data.error ? "failed" : "done";
      fill(running.mark, icon(data.error ? "close" : "check"));
      fill(running.time, duration(data.latency_ms));
      if (data.error) fill(running.detail, `Failed: ${data.error}`);
    } else if (name === "evidence" && data.evidence.length > 0) running?.row.append(files(data.evidence));
    else if (name === "look_up") {
      const parts = [el("span", "tag", data.tool), el("span", "place", data.target), el("span", "muted", data.summary)];
      running?.row.append(el("div", "step-files look-up", parts));
    } else if (name === "retry")
      running?.row.append(el("p", "step-files retry", `${sentence(data.reason)} Try ${data.attempt} is under way.`));
    else if (name === "answer_text") written.add(data);
  }
  return { element, report };
}
