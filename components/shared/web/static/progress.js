// Shows the stages of a question as they run.

/** @import {Progress} from "./types.js" */
import { announce, el, fill } from "./dom.js";
import { capitalised, count, duration, figure } from "./format.js";
import { icon } from "./icons.js";

const MOST_FILES = 6;

/** @type {Map<string, string>} */
const WORK = new Map([
  ["navigator", "Gathers evidence"],
  ["analyst", "Reasons from the evidence"],
  ["critic", "Looks for what was missed"],
  ["synthesiser", "Writes the answer"],
]);

/** @param {string} name */
function step(name) {
  const [mark, detail, time] = [
    el("span", "step-mark"),
    el("span", "muted", WORK.get(name)),
    el("span", "value muted"),
  ];
  const row = el(
    "li",
    { class: "step", "data-state": "waiting" },
    mark,
    el("strong", "", capitalised(name)),
    detail,
    time,
  );
  return { name, row, mark, detail, time };
}

/** @param {string[]} planned The preset's stages. A loop or a stand-in adds to them. */
export function progress(planned) {
  const waiting = planned.map(step);
  const status = el("p", "step-status muted", el("span", "spinner"), "Starting");
  const list = el(
    "ol",
    "",
    waiting.map((each) => each.row),
  );
  const started = new Set();
  /** @type {ReturnType<typeof step> | undefined} */
  let running;

  /** @param {Progress} event */
  function report({ name, data }) {
    if (name === "indexing") {
      const files = data.total > 0 ? `: ${figure(data.done)} of ${count(data.total, "file")}` : "";
      fill(status, el("span", "spinner"), `Bringing ${data.repo_name} up to date${files}`);
    } else if (name === "stage_started") {
      status.remove();
      const place = started.has(data.stage) ? -1 : waiting.findIndex((each) => each.name === data.stage);
      running = place < 0 ? step(data.stage) : waiting.splice(place, 1)[0];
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
    } else if (name === "evidence" && data.evidence.length > 0) {
      const paths = [...new Set(data.evidence.map((evidence) => evidence.file_path))];
      const rest = paths.length > MOST_FILES && el("span", "muted", `and ${paths.length - MOST_FILES} more`);
      running?.row.append(
        el(
          "div",
          "step-files",
          paths.slice(0, MOST_FILES).map((path) => el("span", "tag", path)),
          rest,
        ),
      );
    }
  }
  return { element: el("div", { class: "progress", role: "group", "aria-label": "Progress" }, status, list), report };
}
