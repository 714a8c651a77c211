// Reviewing a change: a range, what is not committed or a pasted diff, with the findings beside its lines.

/** @import {Route} from "../shell/routes.js" */
/** @import {Change} from "../service/types.js" */
import { answer } from "../answer/answer.js";
import { sizeOfDiff, wholeDiff } from "../drawing/diff.js";
import { el, fill, link, section } from "../drawing/dom.js";
import { emptyState, fillLater, notes } from "../drawing/notices.js";
import * as api from "../service/api.js";
import { repositoryCalled, usualPreset } from "../service/catalog.js";
import { remembered } from "../service/memory.js";
import { routeTo, setTitle } from "../shell/routes.js";
import { findings } from "./findings.js";
import { commitItem } from "./front-page.js";

const WITH_NO_MODEL = "offline";
/** A diff is too long for an address, so the tab keeps it. */
const pasted = remembered("sessionStorage", "diff");

/** @param {string} repository @param {URLSearchParams} query */
function chooser(repository, query) {
  const of = query.get("of") ?? "";
  const ways = [
    ["", "Commits"],
    ...(repositoryCalled(repository)?.is_remote ? [] : [["uncommitted", "Not committed"]]),
    ["paste", "Paste a diff"],
  ];
  const tabs = ways.map(([way, label]) => {
    const isCurrent = way === (of === "pasted" ? "paste" : of);
    return el("a", { href: routeTo("review", repository, { of: way }), "aria-current": isCurrent && "true" }, label);
  });
  const example = "main...feature, v1.2..v1.3 or HEAD";
  const range = el("input", {
    value: query.get("rev"),
    placeholder: example,
    "aria-label": "Commit or range",
    required: true,
    autocapitalize: "off",
  });
  const diff = el(
    "textarea",
    { "aria-label": "Diff", placeholder: "diff --git a/…", required: true, spellcheck: "false" },
    pasted.get(),
  );
  const field = { "": range, paste: diff }[of];
  const form = el(
    "form",
    "review-form",
    el("div", "segments", tabs),
    field && [el("div", "field", field), el("button", "button primary", "Review")],
  );
  form.onsubmit = (event) => {
    event.preventDefault();
    if (field === diff) pasted.set(diff.value);
    location.assign(routeTo("review", repository, field === diff ? { of: "pasted" } : { rev: range.value.trim() }));
  };
  return form;
}

/** @param {URLSearchParams} query @returns {Change | null} */
function changeIn(query) {
  const [of, rev] = [query.get("of"), query.get("rev")];
  if (of === "pasted" && pasted.get()) return { diff: pasted.get() };
  if (of === "uncommitted") return {};
  return rev ? { rev } : null;
}

/** @param {HTMLElement} lines @param {string} path @param {number} line @param {boolean} isRemoved */
function showInDiff(lines, path, line, isRemoved) {
  const file = [...lines.querySelectorAll("details")].find((each) => each.dataset.path === path);
  if (!file) return;
  if (!file.open) file.querySelector("summary")?.click();
  const edits = [...file.querySelectorAll(isRemoved ? ".removed" : ".added, .removed")];
  (edits.find((row) => Number(row.getAttribute("data-number")) >= line) ?? file).scrollIntoView({ block: "center" });
}

/** A model costs something, so it is used only on request. @param {string} repository @param {Change} change @param {AbortSignal} signal */
function summaryOnRequest(repository, change, signal) {
  const preset = usualPreset();
  if (!preset || preset === WITH_NO_MODEL) return null;
  const element = el("div");
  async function load() {
    const { summary, warnings } = await api.review(repository, change, preset ?? "", signal);
    return summary
      ? (await answer(summary)).article
      : notes(warnings.length > 0 ? warnings : ["This service writes no summaries."]);
  }
  fill(
    element,
    el(
      "button",
      { class: "button", onclick: () => fillLater(element, "the summary", load) },
      `Write a summary, with ${preset}`,
    ),
  );
  return element;
}

/** @param {string} repository @param {Change} change @param {AbortSignal} signal */
async function reviewed(repository, change, signal) {
  const { files, commit, gaps } = await api.diff(repository, change, signal);
  if (files.length === 0) return [...notes(gaps), emptyState("diff", "Nothing has changed", "No file differs.")];
  const [lines, found] = [
    wholeDiff(repository, files),
    el("div", { class: "findings column", role: "region", "aria-label": "Findings" }),
  ];
  fillLater(found, "the review", async () => {
    const review = await api.review(repository, change, WITH_NO_MODEL, signal);
    return findings(repository, review, (path, line, isRemoved) => showInDiff(lines, path, line, isRemoved));
  });
  const title =
    commit &&
    link(routeTo("commit", repository, { rev: commit.hash }), "", el("strong", "", commit.message.split("\n")[0]));
  const about = el("p", "about", title, el("span", "muted", sizeOfDiff(files)));
  return [about, summaryOnRequest(repository, change, signal), el("div", "columns", lines, found)];
}

/** @param {string} repository */
async function recentCommits(repository) {
  const { commits, gaps } = await api.activity(repository, "", []);
  const items = commits.map((commit) =>
    commitItem(commit, routeTo("review", repository, { rev: commit.hash.slice(0, 12) })),
  );
  return [...notes(gaps), items.length > 0 && section("Or choose a recent commit", el("div", "items", items))];
}

/** @param {HTMLElement} view @param {AbortSignal} signal @param {Route} route */
export async function showReview(view, signal, { key: repository, query }) {
  setTitle(`Review · ${repository}`);
  const [change, body] = [changeIn(query), el("div", "stack results")];
  const text = "What a change touches, the callers that it leaves behind, the tests to run and who could review it.";
  const header = el("header", change ? "unseen" : "", el("h1", "", "Review a change"), el("p", "muted", text));
  fill(view, el("div", change ? "page widest" : "page", header, chooser(repository, query), body));
  if (change) await fillLater(body, "the change", () => reviewed(repository, change, signal));
  else if (!query.has("of")) await fillLater(body, "the history", () => recentCommits(repository));
}
