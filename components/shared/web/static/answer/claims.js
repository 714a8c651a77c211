// The citations of an answer: as markers in its prose, and as cards that show what each one quotes.

/** @import {Claim, Commit, Reply} from "../service/types.js" */
/** @typedef {(claim: Claim, opener: HTMLElement) => void} OpenClaim */
import { el } from "../drawing/dom.js";
import { byline, sentence, shortHash, span, subject } from "../drawing/format.js";
import { icon } from "../drawing/icons.js";
import { covers, excerpt } from "../drawing/listing.js";
import { withCode } from "../drawing/markdown.js";

/** @param {Claim} claim */
const statusOf = (claim) => (!claim.verified ? "Not verified" : claim.problem ? "Rejected" : "Verified");

/** @param {Claim} claim */
const toneOf = (claim) => (claim.problem ? "unverified" : "verified");

/** @param {Reply} reply @param {Claim} claim */
export const commitOf = (reply, claim) => reply.commits.find((commit) => commit.hash === claim.commit);

/** Only where there is more than one to tell apart. @param {Reply} reply @param {string} name */
export const repositoryTag = (reply, name) =>
  reply.repositories.length > 1 && el("span", "tag of-repository", icon("repository"), name);

/** @param {Claim} claim */
function placeOf({ source, commit }) {
  if (source) return `${source.file_path}:${span(source.start_line, source.end_line)}`;
  return commit ? `commit ${shortHash(commit)}` : "no source";
}

/** @param {Claim} claim */
export function verdict(claim) {
  const title = claim.problem ?? "The quote is there. That is no proof that the claim is true.";
  const label = el("span", "", statusOf(claim));
  return el("span", { class: `verdict ${toneOf(claim)}`, title }, icon(claim.problem ? "close" : "check"), label);
}

/** Why a claim failed its check. @param {Claim} claim */
export function objection(claim) {
  const quote = !claim.verified && claim.quote && el("del", "", claim.quote);
  return claim.problem && el("span", "objection", quote, el("span", "", withCode(sentence(claim.problem))));
}

/** @param {Reply} reply @param {OpenClaim} open @returns {import("../drawing/markdown.js").Marker} */
export function markerFor(reply, open) {
  return (number) => {
    if (number === null) return el("span", { class: "marker unverified", title: "This cites no claim" }, "?");
    const claim = reply.claims.find((each) => each.number === number);
    if (!claim) return null;
    const repository = reply.repositories.length > 1 && (claim.source ?? commitOf(reply, claim))?.repo_name;
    const title = `Citation ${number}: ${repository ? `${repository}, ` : ""}${placeOf(claim)}, ${statusOf(claim).toLowerCase()}`;
    const attributes = { class: `marker ${toneOf(claim)}`, title, "aria-label": title, "data-claim": number };
    const button = el("button", attributes, `${number}`);
    button.onclick = () => open(claim, button);
    return button;
  };
}

/** Where a claim points, to be pressed. @param {Reply} reply @param {Claim} claim @param {OpenClaim} open */
export function placeButton(reply, claim, open) {
  const repository = claim.source && repositoryTag(reply, claim.source.repo_name);
  const button = el("button", "where", repository, el("span", "place", placeOf(claim)), verdict(claim));
  button.onclick = () => open(claim, button);
  return button;
}

/** @param {Commit} commit */
export function commitHeadline(commit) {
  return [icon("commit"), el("span", "place", shortHash(commit.hash)), el("span", "name muted", byline(commit))];
}

/**
 * Claims on one piece of evidence.
 * @param {Reply} reply @param {Claim[]} group @param {OpenClaim} open @param {boolean} numbered
 */
function card(reply, group, open, numbered) {
  const [first] = group;
  const [source, commit] = [first.source, commitOf(reply, first)];
  const worst = group.find((claim) => claim.problem) ?? first;
  const sources = group.flatMap((claim) => claim.source ?? []);
  const lines = span(Math.min(...sources.map((s) => s.start_line)), Math.max(...sources.map((s) => s.end_line)));
  const origin = source ?? commit;
  const button = el(
    "button",
    "citation-head",
    numbered && el("span", `marker ${toneOf(first)}`, `${first.number}`),
    origin && repositoryTag(reply, origin.repo_name),
    source && [
      !numbered && icon("file"),
      el("span", "place", source.file_path, el("span", "muted", `:${lines}`)),
      el("span", "chunk name muted", source.chunk_name),
    ],
    commit && commitHeadline(commit),
    !source && !commit && el("span", "name", first.text),
    verdict(worst),
  );
  const quotes = group.filter((claim) => commit && claim.verified && !subject(commit).includes(claim.quote));
  const box = el(
    "div",
    { class: `citation ${toneOf(worst)}`, "data-claim": group.map((claim) => claim.number).join(" ") },
    button,
    commit &&
      el(
        "div",
        "decision",
        el("strong", "", withCode(subject(commit))),
        quotes.map((claim) => el("q", "", claim.quote)),
      ),
    excerpt(sources),
    group.map(objection),
  );
  // The whole card opens the source, at the line that is clicked, unless the click ends a selection of its text.
  box.onclick = ({ target }) => {
    if (!(target instanceof Element) || (!button.contains(target) && getSelection()?.isCollapsed === false)) return;
    const number = Number(target.closest(".line")?.getAttribute("data-number"));
    open(group.find((claim) => claim.source && covers(claim.source, number)) ?? first, button);
  };
  return box;
}

/** Splits claims into runs that share a key. @param {Claim[]} claims @param {(claim: Claim) => string | null} key */
export function runs(claims, key) {
  /** @type {Claim[][]} */
  const groups = [];
  claims.forEach((claim, place) => {
    if (place === 0 || key(claim) !== key(claims[place - 1])) groups.push([]);
    groups[groups.length - 1].push(claim);
  });
  return groups;
}

/** The definition or the commit that a claim quotes. @param {Claim} claim */
const originOf = ({ source, evidence_id }) =>
  source ? JSON.stringify([source.repo_name, source.file_path, source.chunk_name]) : evidence_id;

/** One card for each definition or commit. @param {Reply} reply @param {Claim[]} claims @param {OpenClaim} open */
export function cards(reply, claims, open) {
  const drawn = runs(claims, originOf).map((group) => card(reply, group, open, false));
  return el("div", "stack", drawn);
}

/** @param {Reply} reply @param {OpenClaim} open */
export const numberedSources = (reply, open) =>
  el(
    "div",
    "stack",
    reply.claims.map((claim) => card(reply, [claim], open, true)),
  );
