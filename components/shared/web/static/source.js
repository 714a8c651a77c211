// The pane that shows a citation in its file or commit: beside the answer, or over it on a small screen.

/** @import {IconName} from "./icons.js" */
/** @import {Claim, Reply, Trace} from "./types.js" */
/** @typedef {{reply: Reply, loadTrace: () => Promise<Trace>, article: HTMLElement, opener: HTMLElement}} Origin */
import { commitHeadline, commitOf, objection, verdict } from "./claims.js";
import { commitBody } from "./commits.js";
import { el, fill } from "./dom.js";
import { fileView } from "./file-view.js";
import { icon } from "./icons.js";
import { withCode } from "./markdown.js";
import { emptyState, failure, loading, notice } from "./notices.js";
import { findPassage } from "./passage.js";

/** As in source.css. */
const roomBeside = matchMedia("(min-width: 1000px)");

export const sourcePane = el("dialog", { class: "source", "aria-label": "Source" });

/** @type {HTMLElement | undefined} */
let opener;

function show() {
  if (roomBeside.matches) sourcePane.show();
  else sourcePane.showModal();
}

/** @param {HTMLElement} [article] @param {Claim} [claim] */
function markCurrent(article, claim) {
  document.querySelectorAll("[data-claim].current").forEach((each) => each.classList.remove("current"));
  article?.querySelectorAll(`[data-claim~="${claim?.number}"]`).forEach((each) => each.classList.add("current"));
}

export function closeSource() {
  if (!sourcePane.open) return;
  sourcePane.close();
  markCurrent();
  opener?.focus();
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

/** @param {Origin} origin @param {Claim} claim @param {string} [pressed] The label of the button that led here. */
export function openSource(origin, claim, pressed) {
  const { reply, loadTrace, article } = origin;
  const [source, commit, total] = [claim.source, commitOf(reply, claim), reply.claims.length];
  /** @param {IconName} name @param {string} label @param {number} by */
  const step = (name, label, by) =>
    tool(name, label, () => openSource(origin, reply.claims[(claim.number - 1 + by + total) % total], label));
  const steps = total > 1 ? [step("previous", "Previous citation", -1), step("chevron", "Next citation", 1)] : [];
  const title = source
    ? [icon("file"), el("span", "place", source.file_path)]
    : commit
      ? commitHeadline(commit)
      : ["No source"];
  const body = el("div", {
    class: "source-body",
    tabindex: 0,
    role: "region",
    "aria-label": source?.file_path ?? "Citation",
  });
  const said = el("div", "source-claim", el("p", "", withCode(claim.text)), verdict(claim), objection(claim));
  const position = total > 1 && el("span", "value muted", `${claim.number} of ${total}`);
  fill(
    sourcePane,
    el("header", "", el("h2", "", title), position, steps, tool("close", "Close the source", closeSource)),
    said,
    body,
  );

  opener = origin.opener;
  markCurrent(article, claim);
  if (!sourcePane.open) {
    show();
    // The answer has just become narrower, which may have moved what was pressed.
    opener.scrollIntoView({ block: "nearest" });
  }
  (steps.find((button) => button.title === pressed) ?? body).focus({ preventScroll: true });

  async function load() {
    if (commit) return fill(body, commitBody(commit, claim.verified ? claim.quote : ""));
    if (!source)
      return fill(body, emptyState("search", "Nothing to show", "This claim points at no file and no commit."));
    fill(body, loading("the file"));
    try {
      const passage = await findPassage(claim, source, loadTrace);
      if (passage.note) said.append(notice("info", "", el("p", "", withCode(passage.note))));
      fill(body, fileView(passage, claim, source, reply.claims));
      const first = body.querySelector(".quoted, .searched");
      if (first instanceof HTMLElement) body.scrollTop = first.offsetTop - body.clientHeight / 3;
    } catch (error) {
      fill(body, failure("The file could not be loaded", error, load));
    }
  }
  load();
}
