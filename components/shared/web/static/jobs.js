// Follows indexing jobs and shows their progress. A job is still followed when its view is left.

/** @import {Job} from "./types.js" */
import * as api from "./api.js";
import { loadRepositories } from "./catalog.js";
import { announce, el, fill } from "./dom.js";
import { count, figure, messageOf, sentence } from "./format.js";
import { icon } from "./icons.js";
import { withCode } from "./markdown.js";

const [POLL_MS, RETRY_MS] = [400, 3000];
const PHASES = new Map([
  ["cloning", "Cloning"],
  ["indexing", "Reading files"],
  ["history", "Reading history"],
]);

/** The row of each job, by its id. @type {Map<string, HTMLElement>} */
const rows = new Map();

/** @type {HTMLElement | undefined} */
let list;

/** @param {Job} job */
const isOver = (job) => job.state === "done" || job.state === "failed";

/** @param {Job} job */
function statusOf(job) {
  if (job.state === "failed") return sentence(job.error ?? "Indexing failed.");
  if (job.state === "done") return `Indexed ${count(job.files, "file")} in ${count(job.chunks, "chunk")}`;
  if (job.state === "queued") return "Waiting for its turn";
  const amount = job.total > 0 && `${figure(job.done)} of ${figure(job.total)}`;
  return [PHASES.get(job.phase) ?? "Starting", amount, job.message].filter(Boolean).join(" · ");
}

/** @param {Job} job */
export async function follow(job) {
  if (rows.has(job.id)) return;
  const [mark, status] = [el("span", "step-mark", el("span", "spinner")), el("p", "muted")];
  const bar = el("progress", { "aria-label": `Indexing ${job.repo_name}` });
  const row = el("li", "job", mark, el("div", "", el("strong", "", job.repo_name), status, bar));
  rows.set(job.id, row);
  list?.prepend(row);

  for (let wait = POLL_MS; !isOver(job);) {
    if (wait === POLL_MS) fill(status, statusOf(job));
    if (job.total > 0) bar.value = job.done / job.total;
    else bar.removeAttribute("value");
    await new Promise((resolve) => setTimeout(resolve, wait));
    try {
      [job, wait] = [await api.job(job.id), POLL_MS];
    } catch (error) {
      if (api.statusOf(error) === 404) job = { ...job, state: "failed", error: messageOf(error) };
      fill(status, "The service is not answering. Still trying.");
      wait = RETRY_MS;
    }
  }

  row.dataset.state = job.state;
  bar.remove();
  fill(mark, icon(job.state === "done" ? "check" : "close"));
  fill(status, withCode(statusOf(job)));
  row.append(
    el(
      "button",
      { class: "tool", "aria-label": "Dismiss", onclick: () => rows.delete(job.id) && row.remove() },
      icon("close"),
    ),
  );
  announce(`${job.repo_name}: ${statusOf(job)}`);
  if (job.state !== "done") return;
  await loadRepositories().catch((error) => fill(status, messageOf(error)));
}

/** The jobs of this page, and those that are under way elsewhere. @param {AbortSignal} signal */
export function jobList(signal) {
  for (const [id, row] of rows) if (row.dataset.state === "done") rows.delete(id);
  list = el("ul", { class: "jobs", "aria-label": "Indexing" }, [...rows.values()].reverse());
  // Without this list the page still follows the jobs that it starts.
  const others = api.jobs().catch(() => null);
  others.then((jobs) => signal.aborted || jobs?.filter((job) => !isOver(job)).forEach(follow));
  return list;
}
