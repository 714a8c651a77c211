// Commits: a list in which each one opens, and the whole of one.

/** @import {Commit} from "./types.js" */
import { el } from "./dom.js";
import { byline, count, shortHash, subject } from "./format.js";
import { icon } from "./icons.js";

const MOST_FILES = 20;

/** @param {Commit} commit @param {string} [quote] The part of its message to mark. */
export function commitBody({ message, files_changed: files }, quote = "") {
  const at = quote ? message.indexOf(quote) : -1;
  const text = at < 0 ? [message] : [message.slice(0, at), el("mark", "", quote), message.slice(at + quote.length)];
  const rest = files.length - MOST_FILES;
  const paths = [...files.slice(0, MOST_FILES), ...(rest > 0 ? [`and ${count(rest, "more file")}`] : [])];
  return el(
    "div",
    "commit-body",
    el("p", "message", text),
    files.length > 0 && [
      el("h4", "label", "Files changed"),
      el(
        "ul",
        "paths",
        paths.map((path) => el("li", "", path)),
      ),
    ],
  );
}

/** @param {Commit[]} commits */
export function commitList(commits) {
  const rows = commits.map((commit) => {
    const hash = el("span", "place", shortHash(commit.hash));
    const summary = el(
      "summary",
      "",
      icon("commit"),
      hash,
      el("span", "name", subject(commit)),
      el("span", "byline muted", byline(commit)),
    );
    return el("details", "commit", summary, commitBody(commit));
  });
  return el("div", "commits", rows);
}
