// What a review found, with what most needs attention first.

/** @import {Child} from "../drawing/dom.js" */
/** @import {Review} from "../service/types.js" */
import { el, link } from "../drawing/dom.js";
import { shortHash } from "../drawing/format.js";
import { items } from "../drawing/items.js";
import { withCode } from "../drawing/markdown.js";
import { codeRoute, commitRoute } from "../shell/routes.js";

/** @param {string} title @param {HTMLElement[]} all @param {string} [classes] */
function group(title, all, classes = "") {
  const heading = el("h2", "", title, el("span", "value muted", ` ${all.length}`));
  return all.length > 0 && el("section", `panel ${classes}`, heading, items(all));
}

/** @param {Child} title @param {string} detail */
const texts = (title, detail) => [el("span", "place name", title), el("small", "muted", withCode(detail))];

/** @param {string} repository @param {Review} review @param {(path: string, line: number, isRemoved: boolean) => void} showInDiff */
export function findings(repository, review, showInDiff) {
  /** @param {Review["callers"][number]} caller */
  const callerItem = ({ symbol, file_path: path, line, calls, updated, certainty }) => {
    const verb = certainty === "possible" ? "may call" : "calls";
    const detail = `${verb} \`${calls}\` at ${path}:${line}${updated ? ", and is updated" : ""}`;
    return link(codeRoute(repository, path, line), "item", texts(symbol || path, detail));
  };
  const changed = review.changed.map(({ symbol, file_path: path, line, change }) => {
    const untested = review.untested.includes(symbol) ? " · no test reaches it" : "";
    const what = change === "signature" ? "new signature" : change;
    const onclick = () => showInDiff(path, line, change === "removed");
    return el("button", { class: "item", onclick }, texts(symbol, `${what}${untested} · ${path}`));
  });
  const undone = review.undone.map(({ commit, subject, author, file_path: path }) =>
    link(
      commitRoute(repository, commit),
      "item",
      el("span", "", subject),
      el("small", "muted", `${shortHash(commit)} · ${author} · ${path}`),
    ),
  );
  const tests = review.tests.map(({ file_path: path, name, line, reason }) =>
    link(codeRoute(repository, path, line), "item", texts(name || path, name ? `${path} · ${reason}` : reason)),
  );
  const companions = review.often_changed_with.map(({ file_path: path, with: other, together, of }) =>
    link(codeRoute(repository, path), "item", texts(path, `in ${together} of ${of} commits to ${other}`)),
  );
  const people = review.reviewers.map(({ name, reason }) =>
    el("div", "item", el("span", "", name), el("small", "muted", withCode(reason))),
  );
  return [
    group("Callers left behind", review.callers.filter((caller) => caller.left_behind).map(callerItem), "alarming"),
    group("Earlier fixes undone", undone, "alarming"),
    group("Changed", changed),
    group("Callers", review.callers.filter((caller) => !caller.left_behind).map(callerItem)),
    group("Tests to run", tests),
    group("Often changed with it", companions),
    group("Who could review it", people),
    ...[...review.warnings, ...review.gaps].map((gap) => el("p", "aside muted", withCode(gap))),
  ];
}
