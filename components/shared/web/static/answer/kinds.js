// Draws an answer by its kind: a flow as a diagram, a list as a table, a history as a timeline, people as a table.

/** @import {OpenClaim} from "./claims.js" */
/** @import {Claim, Entry, Reply} from "../service/types.js" */
import { diagram } from "../drawing/diagram.js";
import { el, link, section } from "../drawing/dom.js";
import { count, figure, fileName, shortName } from "../drawing/format.js";
import { highlight } from "../drawing/highlight.js";
import { withCode } from "../drawing/markdown.js";
import { row, share, table } from "../drawing/table.js";
import { codeRoute, commitRoute } from "../shell/routes.js";
import { cards, commitOf, placeButton, repositoryTag, runs } from "./claims.js";
import { timeline } from "./timeline.js";

/** This many lines under one heading are a table, and fewer are cards. */
const FEWEST_ROWS = 3;
const LISTING_KINDS = ["list", "callers", "callees", "uses", "implementers", "tested", "impact"];

/** @param {Reply} reply @param {string} role */
const entriesOf = (reply, role) => reply.entries?.filter((entry) => entry.role === role) ?? [];

/** @param {Reply} reply @param {Entry} entry */
const claimOf = (reply, entry) => reply.claims.find((claim) => claim.evidence_id === entry.evidence_id);

/** Nothing if the steps are not connected, or cannot be laid out. @param {Reply} reply @param {OpenClaim} open */
export async function flowDiagram(reply, open) {
  const all = entriesOf(reply, "step");
  const isStep = (/** @type {string} */ name) => all.some((step) => step.name === name);
  const links = reply.links?.filter(({ from, to }) => from !== to && isStep(from) && isStep(to)) ?? [];
  const steps = all.filter(({ name }) => links.some(({ from, to }) => name === from || name === to));
  const placeOf = (/** @type {string} */ name) => steps.findIndex((step) => step.name === name);
  const arrows = links
    .map(({ from, to, is_certain: isCertain }) => ({ from: placeOf(from), to: placeOf(to), isDashed: !isCertain }))
    .filter(
      ({ from, to }, place, every) => every.findIndex((other) => other.from === from && other.to === to) === place,
    );
  if (arrows.length === 0) return null;
  const boxes = steps.map((step) => {
    const claim = claimOf(reply, step);
    const element = claim
      ? el("button", { "data-claim": claim.number })
      : link(codeRoute(step.repo_name, step.file_path, step.line), "");
    if (claim) element.onclick = () => open(claim, element);
    const place = `${fileName(step.file_path)}:${step.line}`;
    element.title = `${step.name}, ${place}`;
    return {
      element,
      title: shortName(step.name),
      detail: step.name.split(".").at(-2) ?? place,
      badge: `${all.indexOf(step) + 1}`,
    };
  });
  const drawn = await diagram("The steps", boxes, arrows).catch(() => null);
  const dashes = arrows.some((arrow) => arrow.isDashed) ? " A dashed one is only possible." : "";
  return drawn && el("figure", "", drawn, el("figcaption", "muted", `An arrow is a call.${dashes}`));
}

/** @param {Reply} reply */
export function peopleTable(reply) {
  const people = reply.people ?? [];
  if (people.length === 0) return null;
  const [{ all_lines: lines, all_commits: commits }] = people;
  const rows = people.map((person) =>
    row(
      [el("strong", "", person.name), " ", repositoryTag(reply, person.repo_name)],
      ...(lines > 0 ? [share(person.lines, lines)] : []),
      share(person.commits, commits),
      el("span", "value muted", person.since),
      link(commitRoute(person.repo_name, person.latest_commit), "value onward", person.until),
    ),
  );
  const counts = [...(lines > 0 ? [`Lines, of ${figure(lines)}`] : []), `Commits, of ${figure(commits)}`];
  return table("people", ["Who", ...counts, "First", "Latest"], rows);
}

/** @param {Reply} reply @param {{name: string, claim: Claim}[]} members @param {OpenClaim} open */
function lineTable(reply, members, open) {
  const rows = members.map(({ name, claim }, place) => {
    const [first] = highlight(claim.source?.text.trim() ?? "", claim.source?.language ?? "");
    const drawn = row(
      el("span", "value muted", `${place + 1}`),
      [el("strong", "place", name), el("span", "said", first())],
      placeButton(reply, claim, open),
    );
    drawn.dataset.claim = `${claim.number}`;
    return drawn;
  });
  return table("lines", ["#", "What", "Where"], rows);
}

/** Claims that share a heading. @param {Reply} reply @param {Claim[]} claims @param {OpenClaim} open */
function underHeading(reply, claims, open) {
  const members = entriesOf(reply, "member").flatMap((entry) => {
    const claim = claimOf(reply, entry);
    return claim && claims[0].heading === claim.heading ? { name: entry.name, claim } : [];
  });
  const isList = LISTING_KINDS.includes(reply.kind ?? "") && claims.every((claim) => claim.source);
  const others = isList && claims.length >= FEWEST_ROWS ? claims : [];
  const listed =
    members.length > 0 ? members : others.map((claim) => ({ name: claim.source?.chunk_name ?? "", claim }));
  if (listed.length === 0)
    return el("section", "quotes", el("h3", "label", claims[0].heading), cards(reply, claims, open));
  const title = members.length > 0 ? count(members.length, "member") : `${claims[0].heading} · ${listed.length}`;
  const rest = claims.filter((claim) => listed.every((member) => member.claim !== claim));
  const introduction = rest.length > 0 && cards(reply, rest, open);
  return el("section", "quotes listed", el("h3", "label", title), lineTable(reply, listed, open), introduction);
}

/** The claims that a timeline shows. @param {Reply} reply */
export const ofHistory = (reply) =>
  ["why", "change"].includes(reply.kind ?? "") ? reply.claims.filter((claim) => commitOf(reply, claim)) : [];

/** The lead without what a picture of it says. @param {Reply} reply @param {boolean} hasDiagram */
function leadLines(reply, hasDiagram) {
  const steps = /(In running order|Apart from that|Also involved): .*/g;
  const lead = hasDiagram ? (reply.lead ?? "").replace(steps, "") : (reply.lead ?? "");
  const isInTable = (/** @type {string} */ text) => reply.people?.some(({ name }) => text.startsWith(`- ${name}: `));
  return lead.split("\n").filter((text) => text.trim() && !isInTable(text));
}

/** An answer that no model wrote: its lead, its picture and its quotes. @param {Reply} reply @param {OpenClaim} open */
export async function extract(reply, open) {
  const flow = await flowDiagram(reply, open);
  const history = ofHistory(reply);
  const quoted = reply.claims.filter((claim) => !history.includes(claim));
  const sections = runs(quoted, (claim) => claim.heading).map((claims) => underHeading(reply, claims, open));
  // The reason and the code come before their history, and anything else after it.
  const firstAside = runs(quoted, (claim) => claim.heading).findIndex(
    ([{ heading }]) => reply.kind !== "why" || !["Reason", "Code"].includes(heading ?? ""),
  );
  const before = sections.splice(0, firstAside < 0 ? sections.length : firstAside);
  const lead = leadLines(reply, !!flow).map((text) => el("p", "", withCode(text)));
  return [
    lead.length > 0 && el("div", "prose lead", lead),
    flow,
    peopleTable(reply),
    el("div", "extract", before, section("History", timeline(reply, history, open)), sections),
    el("p", "aside muted", "No model wrote this answer. It is quotes from the repository."),
  ];
}
