// Commits: the message of one, and a list in which each one opens.

/** @import {Commit, Reply} from "../service/types.js" */
import { el, link } from "../drawing/dom.js";
import { byline, shortHash, subject } from "../drawing/format.js";
import { icon } from "../drawing/icons.js";
import { withCode } from "../drawing/markdown.js";
import { commitRoute } from "../shell/routes.js";
import { repositoryTag } from "./claims.js";

/** @param {Commit} commit @param {string} [quote] The part of it to mark. */
export function commitMessage({ message }, quote = "") {
  const at = quote ? message.indexOf(quote) : -1;
  const text = at < 0 ? [message] : [message.slice(0, at), el("mark", "", quote), message.slice(at + quote.length)];
  return el("p", "message", text);
}

/** @param {Reply} reply @param {Commit[]} commits */
export function commitList(reply, commits) {
  const rows = commits.map((commit) => {
    const hash = el("span", "place", shortHash(commit.hash));
    const summary = el(
      "summary",
      "",
      icon("commit"),
      hash,
      repositoryTag(reply, commit.repo_name),
      el("span", "name", withCode(subject(commit))),
      el("span", "byline muted", byline(commit)),
    );
    const whole = link(commitRoute(commit.repo_name, commit.hash), "onward", "The whole commit");
    return el("details", "commit", summary, el("div", "commit-body", commitMessage(commit), whole));
  });
  return el("div", "commits", rows);
}
