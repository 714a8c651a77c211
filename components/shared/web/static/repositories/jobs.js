// Follows indexing jobs and shows their progress. A job is still followed when its view is left.

/** @import {Job} from "../service/types.js" */
import { announce, el, fill } from "../drawing/dom.js";
import { count, figure, messageOf, sentence } from "../drawing/format.js";
import { icon } from "../drawing/icons.js";
import { withCode } from "../drawing/markdown.js";
import * as api from "../service/api.js";
import { catalog, loadRepositories } from "../service/catalog.js";
import { remembered } from "../service/memory.js";

const [POLL_MS, RETRY_MS] = [400, 3000];
/** As many as the server lists. */
const MOST_DISMISSED = 100;
const PHASES = new Map([
  ["cloning", "Cloning"],
  ["indexing", "Reading files"],
  ["history", "Reading history"],
]);

/** By their ids. @type {Map<string, {row: HTMLElement, job: Job, outcome: Promise<Job>}>} */
const followed = new Map();
const dismissed = remembered("localStorage", "dismissed-jobs");

/** @type {HTMLElement | undefined} */
let list;

/** @param {Job} job */
const isOver = (job) => job.state === "done" || job.state === "failed";

/** @param {string} name */
export const isBeingIndexed = (name) =>
  [...followed.values()].some(({ row, job }) => job.repo_name === name && !row.dataset.state);

/** @param {Job} job */
function statusOf(job) {
  if (job.was_cancelled) return "Cancelled";
  if (job.state === "failed") return sentence(job.error ?? "Indexing failed.");
  if (job.state === "done") return `Indexed ${count(job.files, "file")} in ${count(job.chunks, "chunk")}`;
  if (job.state === "queued") return "Waiting for its turn";
  const amount = job.total > 0 && `${figure(job.done)} of ${figure(job.total)}`;
  return [PHASES.get(job.phase) ?? "Starting", amount, job.message].filter(Boolean).join(" · ");
}

/** @param {string} id */
function dismiss(id) {
  const row = followed.get(id)?.row;
  if (row?.contains(document.activeElement)) row.closest("main")?.focus();
  row?.remove();
  followed.delete(id);
  dismissed.set([id, ...dismissed.get().split(" ")].slice(0, MOST_DISMISSED).join(" "));
}

/** Gives the job once it is over. @param {Job} job */
export function follow(job) {
  const known = followed.get(job.id);
  if (known) return known.outcome;
  // What an earlier job of the same repository said is out of date now.
  for (const [id, other] of followed) if (other.job.location === job.location && other.row.dataset.state) dismiss(id);
  const row = el("li", "job");
  const outcome = showUntilOver(job, row);
  followed.set(job.id, { row, job, outcome });
  list?.prepend(row);
  return outcome;
}

/** @param {Job} job @param {HTMLElement} row */
async function showUntilOver(job, row) {
  const { id, repo_name: name } = job;
  const [mark, status] = [el("span", "step-mark", el("span", "spinner")), el("p", "muted")];
  const bar = el("progress", { "aria-label": `Indexing ${name}` });
  const cancel = el("button", { class: "button", "aria-label": `Cancel indexing ${name}` }, "Cancel");
  cancel.onclick = () => api.cancelJob(id).catch((error) => fill(status, messageOf(error)));
  fill(row, mark, el("div", "", el("strong", "", name), status, bar), catalog.canIndex && cancel);

  for (let wait = POLL_MS; !isOver(job);) {
    if (wait === POLL_MS) fill(status, statusOf(job));
    if (job.total > 0) bar.value = job.done / job.total;
    else bar.removeAttribute("value");
    await new Promise((resolve) => setTimeout(resolve, wait));
    try {
      [job, wait] = [await api.job(id), POLL_MS];
    } catch (error) {
      if (api.statusOf(error) === 404) job = { ...job, state: "failed", error: messageOf(error) };
      fill(status, "The service is not answering. Still trying.");
      wait = RETRY_MS;
    }
  }

  const close = el("button", { class: "tool", "aria-label": "Dismiss", onclick: () => dismiss(id) }, icon("close"));
  row.append(close);
  if (document.activeElement === cancel) close.focus();
  row.dataset.state = job.was_cancelled ? "cancelled" : job.state;
  bar.remove();
  cancel.remove();
  fill(mark, icon(job.state === "done" ? "check" : "close"));
  fill(status, withCode(statusOf(job)));
  announce(`${name}: ${statusOf(job)}`);
  // If this fails, the view says so.
  await loadRepositories().catch(() => null);
  return job;
}

/** Whether it failed to add a repository, and nobody here has seen that. @param {Job} job @param {Job[]} all */
function isUnseenFailure(job, all) {
  const isLatest = all.find((other) => other.location === job.location) === job;
  const isListed = catalog.repositories?.some((repository) => repository.location === job.location);
  const wasWanted = !job.was_cancelled && !job.error?.startsWith("the repository was removed");
  return job.state === "failed" && wasWanted && isLatest && !isListed && !dismissed.get().includes(job.id);
}

/** The jobs of this page, those that are under way elsewhere, and those that failed. @param {AbortSignal} signal */
export function jobList(signal) {
  for (const [id, { row }] of followed) if (row.dataset.state && row.dataset.state !== "failed") followed.delete(id);
  const rows = [...followed.values()].map(({ row }) => row);
  list = el("ul", { class: "jobs", "aria-label": "Indexing" }, rows.reverse());
  // Without this list the page still follows the jobs that it starts.
  const others = api.jobs().catch(() => null);
  others.then((jobs) => {
    const wanted = jobs?.filter((job) => !isOver(job) || isUnseenFailure(job, jobs)) ?? [];
    if (!signal.aborted) wanted.reverse().forEach(follow);
  });
  return list;
}
