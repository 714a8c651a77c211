// Questions to start from, which the server makes out of a repository's own names.

/** @import {IconName} from "../drawing/icons.js" */
/** @import {FrontPage} from "../service/types.js" */
import { el } from "../drawing/dom.js";
import { icon } from "../drawing/icons.js";
import { withCode } from "../drawing/markdown.js";

/** @type {Record<string, IconName>} */
const EMBLEMS = { flow: "flow", callers: "link", tested: "check", change: "commit", people: "person" };

/** @param {FrontPage["starters"]} starters @param {(question: string) => void} suggest */
export function starterCards(starters, suggest) {
  const cards = starters.map(({ question, kind }) => {
    const attributes = { class: "starter", onclick: () => suggest(question) };
    return el("button", attributes, icon(EMBLEMS[kind] ?? "code"), el("span", "", withCode(question)));
  });
  return (
    cards.length > 0 && el("div", { class: "starters", role: "group", "aria-label": "Questions to start from" }, cards)
  );
}
