// The pane that shows a citation in its file or commit: beside the answer, or over it on a small screen.

/** @import {IconName} from "../drawing/icons.js" */
/** @import {Claim, Commit, Reply, Source, Trace} from "../service/types.js" */
/** @typedef {{reply: Reply, loadTrace: () => Promise<Trace>, article: HTMLElement, hasAddress: boolean}} Origin */
import { noDiff, wholeDiff } from "../drawing/diff.js";
import { el, fill, link } from "../drawing/dom.js";
import { fileView } from "../drawing/file-view.js";
import { icon } from "../drawing/icons.js";
import { covers } from "../drawing/listing.js";
import { withCode } from "../drawing/markdown.js";
import { pressableLines } from "../drawing/names.js";
import { emptyState, fillLater, notes } from "../drawing/notices.js";
import * as api from "../service/api.js";
import { codeRoute, commitRoute, currentRoute, routeTo } from "../shell/routes.js";
import { commitHeadline, commitOf, objection, repositoryTag, verdict } from "./claims.js";
import { commitMessage } from "./commits.js";
import { findPassage } from "./passage.js";

/** As in source.css. */
const roomBeside = matchMedia("(min-width: 1000px)");

export const sourcePane = el("dialog", { class: "source", "aria-label": "Source" });

/** @type {HTMLElement | null | undefined} */
let opener;
/** Resolves once the browser has gone back from a pane that was closed. */
let leaving = Promise.resolve();

function show() {
  if (roomBeside.matches) sourcePane.show();
  else sourcePane.showModal();
}

/** @param {HTMLElement} [article] @param {Claim} [claim] */
function markCurrent(article, claim) {
  document.querySelectorAll("[data-claim].current").forEach((each) => each.classList.remove("current"));
  article?.querySelectorAll(`[data-claim~="${claim?.number}"]`).forEach((each) => each.classList.add("current"));
}

/** Leaves the address alone. The focus goes back to the citation, unless it has left the pane. */
export function hideSource() {
  if (!sourcePane.open) return;
  const { activeElement: focused } = document;
  const isElsewhere = focused !== document.body && !sourcePane.contains(focused);
  sourcePane.close();
  fill(sourcePane);
  markCurrent();
  (isElsewhere && focused instanceof HTMLElement ? focused : opener)?.focus();
}

/** Closing the pane undoes the step in the browser's history that opening it made. */
export function closeSource() {
  if (!sourcePane.open) return;
  hideSource();
  const { key, query } = currentRoute();
  if (!query.has("cite")) return;
  if (!history.state?.openedSource) return history.replaceState(null, "", routeTo("answer", key));
  leaving = new Promise((resolve) => addEventListener("hashchange", () => resolve(), { once: true }));
  history.back();
}

roomBeside.addEventListener("change", () => {
  if (!sourcePane.open) return;
  sourcePane.close();
  show();
});
sourcePane.addEventListener("cancel", closeSource);
addEventListener("keydown", (event) => event.key === "Escape" && closeSource());

/** @param {IconName} name @param {string} label @param {() => void} onclick */
const tool = (name, label, onclick) =>
  el("button", { class: "tool", title: label, "aria-label": label, onclick }, icon(name));

/** @param {Origin} origin @param {Claim} claim @param {HTMLElement} [from] @param {string} [pressed] */
export async function openSource(origin, claim, from, pressed) {
  await leaving;
  const address = routeTo("answer", origin.reply.trace_id, { cite: claim.number });
  if (origin.hasAddress && sourcePane.open) history.replaceState(history.state, "", address);
  else if (origin.hasAddress) history.pushState({ openedSource: true }, "", address);
  showSource(origin, claim, from, pressed);
}

/** @param {Origin} origin @param {Claim} claim @param {Source} source @param {HTMLElement} body @param {HTMLElement} said */
async function showFile({ reply, loadTrace }, claim, source, body, said) {
  const { text, firstLine, shift, isCurrent, note } = await findPassage(reply, claim, source, loadTrace);
  const { repo_name: repository, file_path: path, language } = source;
  const plain = text.split("\n");
  // The other quotes from the same file are marked too, where it still has them.
  const others = reply.claims
    .flatMap((other) => (other.verified && other.source) || [])
    .filter((other) => other.repo_name === repository && other.file_path === path)
    .filter((other) => {
      const now = plain.slice(other.start_line + shift - firstLine, other.end_line + shift - firstLine + 1);
      return now.join("\n").trimEnd() === other.text.trimEnd();
    });
  if (note) said.append(...notes([note]));
  if (isCurrent) {
    const browse = codeRoute(repository, path, source.start_line + shift, source.end_line + shift);
    said.append(link(browse, "onward", "Browse from here"));
    pressableLines(
      body,
      (name, line) => location.assign(routeTo("code", repository, { path, lines: line, name, at: `${path}:${line}` })),
      (line) => location.assign(codeRoute(repository, path, line)),
    );
  }
  return fileView({ text, language, firstLine }, source.start_line + shift, (row, number) => {
    const cited = number - shift;
    if (cited >= source.chunk_start_line && cited <= source.chunk_end_line) row.classList.add("in-chunk");
    if (covers(source, cited)) row.classList.add(claim.verified ? "quoted" : "searched");
    else if (others.some((other) => covers(other, cited))) row.classList.add("also-quoted");
  });
}

/** @param {Commit} commit @param {Claim} claim */
function commitBody(commit, claim) {
  const change = el("div");
  fillLater(change, "the diff", async () => {
    const diff = await api.diffOfCommit(commit);
    return diff ? wholeDiff(commit.repo_name, diff.files) : noDiff();
  });
  return el("div", "commit-body", commitMessage(commit, claim.verified ? claim.quote : ""), change);
}

/**
 * Leaves the address alone.
 * @param {Origin} origin @param {Claim} claim @param {HTMLElement} [from] What was pressed in the answer.
 * @param {string} [pressed] The label of the pane's button that led here.
 */
export async function showSource(origin, claim, from, pressed) {
  const { reply, article } = origin;
  const [source, commit, total] = [claim.source, commitOf(reply, claim), reply.claims.length];
  /** @param {IconName} name @param {string} label @param {number} by */
  const step = (name, label, by) =>
    tool(name, label, () => openSource(origin, reply.claims[(claim.number - 1 + by + total) % total], from, label));
  const steps = total > 1 ? [step("previous", "Previous citation", -1), step("chevron", "Next citation", 1)] : [];
  const title = source ? [icon("file"), el("span", "place", source.file_path)] : commit && commitHeadline(commit);
  const repository = (source ?? commit)?.repo_name;
  const label = source?.file_path ?? "Citation";
  const body = el("div", { class: "source-body", tabindex: 0, role: "region", "aria-label": label });
  const said = el("div", "source-claim", el("p", "", withCode(claim.text)), verdict(claim), objection(claim));
  const position = total > 1 && el("span", "value muted", `${claim.number} of ${total}`);
  const heading = el("h2", "", repository && repositoryTag(reply, repository), title ?? "No source");
  const close = tool("close", "Close the source", closeSource);
  fill(sourcePane, el("header", "", heading, position, steps, close), said, body);

  opener = from;
  markCurrent(article, claim);
  if (!sourcePane.open) {
    show();
    // The answer has just become narrower, which may have moved what was pressed.
    (from ?? article.querySelector(".current"))?.scrollIntoView({ block: "nearest" });
  }
  (steps.find((button) => button.title === pressed) ?? body).focus({ preventScroll: true });

  if (commit) {
    said.append(link(commitRoute(commit.repo_name, commit.hash), "onward", "Open this commit"));
    return fill(body, commitBody(commit, claim));
  }
  if (!source)
    return fill(body, emptyState("search", "Nothing to show", "This claim points at no file and no commit."));
  await fillLater(body, "the file", () => showFile(origin, claim, source, body, said));
  const first = body.querySelector(".quoted, .searched");
  if (first instanceof HTMLElement) body.scrollTop = first.offsetTop - body.clientHeight / 3;
}
