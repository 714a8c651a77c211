// What is known of a repository at a glance: its size, its languages, how fresh it is and what is wrong with it.

/** @import {Repository} from "../service/types.js" */
import { el, segment } from "../drawing/dom.js";
import { ago, count, sentence } from "../drawing/format.js";
import { withCode } from "../drawing/markdown.js";
import { notice } from "../drawing/notices.js";

const MOST_LANGUAGES = 4;

/** @param {Repository} repository */
export function languages({ languages: all, files }) {
  const shares = all
    .toSorted((a, b) => b[1] - a[1])
    .slice(0, MOST_LANGUAGES)
    .map(([name, amount]) => ({ name, share: amount / files }));
  const before = (/** @type {number} */ place) => shares.slice(0, place).reduce((sum, each) => sum + each.share, 0);
  const legend = shares.map(({ name, share }, place) =>
    el("li", `hue-${place}`, `${name} ${Math.round(share * 100) || "<1"}%`),
  );
  const bar = el(
    "span",
    "track",
    shares.map(({ share }, place) => segment(`hue-${place}`, before(place), share)),
  );
  return shares.length > 0 && el("div", "languages", bar, el("ul", "muted", legend));
}

/** @param {Repository} repository */
export const size = ({ files, lines }) => `${count(files, "file")} · ${count(lines, "line")}`;

/** @param {Repository} repository */
export const freshness = ({ refreshed_at: seconds }) =>
  seconds ? `Last refreshed ${ago(new Date(seconds * 1000).toISOString())}` : "";

/** @param {Repository} repository */
export function trouble(repository) {
  const { name, problem, refresh_error: error, is_remote: isRemote } = repository;
  if (!problem && !error) return null;
  const since = freshness(repository) && `${freshness(repository)}.`;
  const consequence = isRemote && !problem && " Answers come from the code as it was then.";
  return notice(
    "warn",
    problem ? `${name} cannot be asked` : `${name} could not be refreshed`,
    el("p", "", withCode(sentence(problem ?? error ?? ""))),
    el("p", "", since, consequence),
  );
}
