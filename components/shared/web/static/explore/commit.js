// One commit: its message and its diff.

/** @import {Route} from "../shell/routes.js" */
import { sizeOfDiff, wholeDiff } from "../drawing/diff.js";
import { el, fill, link } from "../drawing/dom.js";
import { byline, shortHash, subject } from "../drawing/format.js";
import { icon } from "../drawing/icons.js";
import { withCode } from "../drawing/markdown.js";
import { fillLater, notes } from "../drawing/notices.js";
import * as api from "../service/api.js";
import { routeTo, setTitle } from "../shell/routes.js";

/** @param {HTMLElement} view @param {AbortSignal} signal @param {Route} route */
export async function showCommit(view, signal, { key: repository, query }) {
  const rev = query.get("rev") || "HEAD";
  const page = el("div", "page wide");
  fill(view, page);
  await fillLater(page, "the commit", async () => {
    const { commit, files, gaps } = await api.diff(repository, { rev }, signal);
    const title = commit ? subject(commit) : rev;
    setTitle(title);
    const body = commit?.message.slice(title.length).trim();
    const about = el(
      "div",
      "about",
      commit && [el("span", "tag place", icon("commit"), shortHash(commit.hash)), el("span", "muted", byline(commit))],
      el("span", "muted", sizeOfDiff(files)),
      link(routeTo("review", repository, { rev }), "button", "Review it"),
    );
    const header = el("header", "stack", el("h1", "", withCode(title)), about, body && el("p", "message", body));
    return [header, ...notes(gaps), wholeDiff(repository, files)];
  });
}
