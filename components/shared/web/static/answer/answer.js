// One answer, from its confidence down to its trace.

/** @import {Reply, Trace} from "../service/types.js" */
import { announce, el, fill, link, section } from "../drawing/dom.js";
import { icon } from "../drawing/icons.js";
import { markdown } from "../drawing/markdown.js";
import * as api from "../service/api.js";
import { routeTo } from "../shell/routes.js";
import { cautions, gaps } from "./caveats.js";
import { markerFor, numberedSources } from "./claims.js";
import { commitList } from "./commits.js";
import { confidence } from "./confidence.js";
import { extract, flowDiagram, ofHistory, peopleTable } from "./kinds.js";
import { openSource } from "./source.js";
import { timeline } from "./timeline.js";
import { tracePanel } from "./trace.js";

/** An answer that was not recorded has no trace, and so no link. @param {Reply} reply */
export const isRecorded = (reply) => !reply.warnings.some((warning) => warning.includes("not recorded"));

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

/** @param {Reply} reply @param {import("./claims.js").OpenClaim} open */
async function body(reply, open) {
  if (reply.extractive && !reply.found) return [notFound(reply)];
  const hasClaims = reply.claims.length > 0;
  if (reply.extractive && hasClaims && reply.claims.every((claim) => claim.heading)) return extract(reply, open);
  const [prose, flow] = await Promise.all([markdown(reply.answer, markerFor(reply, open)), flowDiagram(reply, open)]);
  return [
    prose,
    flow,
    peopleTable(reply),
    section("History", timeline(reply, ofHistory(reply), open)),
    section("Sources", hasClaims && numberedSources(reply, open)),
  ];
}

/** @param {Reply} reply @param {Trace} [known] Its trace, if that has been fetched already. */
export async function answer(reply, known) {
  const loadTrace = async () => (known ??= await api.trace(reply.trace_id));
  const article = el("div", "answer");
  const origin = { reply, loadTrace, article, hasAddress: isRecorded(reply) };
  const unquoted = reply.commits.filter((commit) => reply.claims.every((claim) => claim.commit !== commit.hash));
  fill(
    article,
    el(
      "div",
      "about",
      reply.repositories.map((name) => link(routeTo("repo", name), "tag", icon("repository"), name)),
      el("span", "tag", icon("stages"), reply.preset),
      isRecorded(reply) && copyLink(reply),
    ),
    confidence(reply),
    cautions(reply),
    await body(reply, (claim, opener) => openSource(origin, claim, opener)),
    section("Known gaps", gaps(reply)),
    section("Commits considered", reply.found && unquoted.length > 0 && commitList(reply, unquoted)),
    isRecorded(reply) && tracePanel(loadTrace),
  );
  return origin;
}
