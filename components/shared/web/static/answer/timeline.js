// The commits behind an answer, the newest first, each of which opens into what it changed.

/** @import {OpenClaim} from "./claims.js" */
/** @import {Claim, Commit, FileDiff, Reply} from "../service/types.js" */
import { fileDiff, noDiff } from "../drawing/diff.js";
import { el, link } from "../drawing/dom.js";
import { shortHash, subject } from "../drawing/format.js";
import { icon } from "../drawing/icons.js";
import { withCode } from "../drawing/markdown.js";
import { fillLater } from "../drawing/notices.js";
import * as api from "../service/api.js";
import { commitRoute } from "../shell/routes.js";
import { commitOf, objection, repositoryTag, verdict } from "./claims.js";

const [MOST_FILES, LINES_AROUND] = [3, 9];

/** The stretch of a change that shares most with the quoted lines. @param {FileDiff[]} files @param {string[]} quoted */
function likeliestPart(files, quoted) {
  const wanted = new Set(quoted.flatMap((text) => text.match(/\w{4,}/g) ?? []));
  const edits = files.flatMap((file) =>
    file.hunks.flatMap((hunk) =>
      hunk.lines.flatMap((text, place) => {
        const shared = new Set(text.match(/\w{4,}/g)?.filter((word) => wanted.has(word))).size;
        return text[0] === " " ? [] : { file, hunk, place, shared };
      }),
    ),
  );
  if (edits.length === 0) return files.at(0);
  const { file, hunk, place } = edits.reduce((best, edit) => (edit.shared > best.shared ? edit : best));
  const skipped = hunk.lines.slice(0, Math.max(0, place - LINES_AROUND));
  const part = {
    old_start: hunk.old_start + skipped.filter((text) => text[0] !== "+").length,
    new_start: hunk.new_start + skipped.filter((text) => text[0] !== "-").length,
    lines: hunk.lines.slice(skipped.length, place + LINES_AROUND),
  };
  return { ...file, hunks: [part] };
}

/** @param {Reply} reply @param {Commit} commit */
async function whatItChanged(reply, commit) {
  const sources = reply.claims.flatMap(({ source }) => (source?.repo_name === commit.repo_name ? source : []));
  const cited = commit.files_changed.filter((path) => sources.some((source) => source.file_path === path));
  const paths = (cited.length > 0 ? cited : commit.files_changed).slice(0, MOST_FILES);
  const diff = await api.diffOfCommit(commit, paths);
  if (!diff) return noDiff();
  const part = likeliestPart(diff.files, [reply.question, ...sources.map((source) => source.text)]);
  return [
    part && fileDiff(commit.repo_name, part),
    link(commitRoute(commit.repo_name, commit.hash), "onward", "The whole commit"),
  ];
}

/** @param {Reply} reply @param {Commit} commit @param {Claim[]} claims @param {OpenClaim} open @param {boolean} isMain */
function moment(reply, commit, claims, open, isMain) {
  const worst = claims.find((claim) => claim.problem) ?? claims[0];
  const title = el("button", "moment-title", withCode(subject(commit)));
  title.onclick = () => open(worst, title);
  const body = el("div", "stack");
  const summary = el("summary", "muted", icon("chevron"), "What it changed");
  const change = el("details", { open: isMain && reply.kind === "why" }, summary, body);
  change.addEventListener("toggle", () => fillLater(body, "the diff", () => whatItChanged(reply, commit)), {
    once: true,
  });
  const distinct = (/** @type {(claim: Claim) => string | null} */ field) => [...new Set(claims.map(field))];
  const quotes = claims.filter((claim) => claim.verified && !subject(commit).includes(claim.quote));
  const details = reply.extractive ? distinct((claim) => claim.text) : [`By ${commit.author}`];
  return el(
    "li",
    { class: isMain ? "moment main" : "moment", "data-claim": claims.map((claim) => claim.number).join(" ") },
    el(
      "div",
      "about",
      el("time", "value", commit.timestamp.slice(0, 10)),
      el("span", "place muted", shortHash(commit.hash)),
      repositoryTag(reply, commit.repo_name),
      distinct((claim) => claim.heading).map(
        (heading) => heading && heading !== "Timeline" && el("span", "tag", heading),
      ),
      verdict(worst),
    ),
    title,
    reply.extractive && quotes.map((claim) => el("q", "", claim.quote)),
    details.map((text) => el("p", "muted", withCode(text ?? ""))),
    claims.map(objection),
    change,
  );
}

/** @param {Reply} reply @param {Claim[]} claims Those that quote a commit. @param {OpenClaim} open */
export function timeline(reply, claims, open) {
  const commits = [...new Set(claims.flatMap((claim) => commitOf(reply, claim) ?? []))];
  const main = reply.kind === "why" || commits.length === 1 ? commits[0] : undefined;
  const moments = commits
    .toSorted((a, b) => Date.parse(b.timestamp) - Date.parse(a.timestamp))
    .map((commit) => {
      const own = claims.filter((claim) => commitOf(reply, claim) === commit);
      return moment(reply, commit, own, open, commit === main);
    });
  return moments.length > 0 && el("ol", "timeline", moments);
}
