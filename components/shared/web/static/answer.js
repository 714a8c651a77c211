// One answer, from its confidence down to its trace.

/** @import {Child} from "./dom.js" */
/** @import {Reply, Trace} from "./types.js" */
import * as api from "./api.js";
import { cautions, gaps } from "./caveats.js";
import { markerFor, numberedSources, quotesByHeading } from "./claims.js";
import { commitList } from "./commits.js";
import { confidence } from "./confidence.js";
import { announce, el, fill } from "./dom.js";
import { icon } from "./icons.js";
import { markdown } from "./markdown.js";
import { routeTo } from "./routes.js";
import { openSource } from "./source.js";
import { tracePanel } from "./trace.js";

/** An answer that was not recorded has no trace, and so no link. @param {Reply} reply */
export const isRecorded = (reply) => !reply.warnings.some((warning) => warning.includes("not recorded"));

/** @param {string} title @param {Child} body */
const section = (title, body) => body && el("section", "", el("h3", "label", title), body);

/** @param {Reply} reply */
function copyLink(reply) {
  const href = new URL(routeTo("answer", reply.trace_id), location.href).href;
  const button = el("button", "button quiet", icon("link"), "Copy link");
  button.onclick = async () => {
    try {
      await navigator.clipboard.writeText(href);
      fill(button, icon("check"), "Copied");
      announce("Link copied");
      setTimeout(() => fill(button, icon("link"), "Copy link"), 2000);
    } catch {
      // There is no clipboard over plain HTTP, so offer the link to be copied by hand.
      const field = el("input", {
        class: "link-field",
        value: href,
        readonly: true,
        "aria-label": "Link to this answer",
      });
      button.replaceWith(field);
      field.select();
    }
  };
  return button;
}

/** @param {Reply} reply */
function notFound(reply) {
  const text = el(
    "div",
    "",
    el("h3", "", "Not found here"),
    el("p", "", reply.answer.replace(/^Not found here\.\s*/, "")),
  );
  text.append(el("p", "muted", "Try the words that the code itself would use, or name a file or a function."));
  return el("div", "not-found", el("span", "emblem", icon("search")), text);
}

/** @param {Reply} reply @param {Trace} [known] Its trace, if that has been fetched already. */
export function answer(reply, known) {
  const loadTrace = async () => (known ??= await api.trace(reply.trace_id));
  const article = el("div", "answer");
  /** @type {import("./claims.js").OpenClaim} */
  const open = (claim, opener) => openSource({ reply, loadTrace, article, opener }, claim);
  const quotesAlone = reply.extractive && reply.claims.length > 0 && reply.claims.every((claim) => claim.heading);
  const unquoted = reply.commits.filter((commit) => reply.claims.every((claim) => claim.commit !== commit.hash));
  const body = () => {
    if (reply.extractive && !reply.found) return [notFound(reply)];
    if (quotesAlone) {
      return [
        (reply.lead ?? "").split("\n").map((line) => line && markdown(line, markerFor(reply, open))),
        el("p", "muted", "No model wrote this answer. It is quotes from the repository."),
        quotesByHeading(reply, open),
      ];
    }
    return [
      markdown(reply.answer, markerFor(reply, open)),
      section("Sources", reply.claims.length > 0 && numberedSources(reply, open)),
    ];
  };
  fill(
    article,
    el(
      "div",
      "about",
      el("span", "tag", icon("repository"), reply.repositories.join(", ")),
      el("span", "tag", icon("stages"), reply.preset),
      isRecorded(reply) && copyLink(reply),
    ),
    confidence(reply),
    cautions(reply),
    body(),
    section("Known gaps", gaps(reply)),
    section("Commits considered", reply.found && unquoted.length > 0 && commitList(unquoted)),
    isRecorded(reply) && tracePanel(loadTrace),
  );
  return article;
}
