// A table whose rows lead somewhere.

/** @import {Child} from "./dom.js" */
import { el, segment } from "./dom.js";
import { figure } from "./format.js";

const SHOWN_AT_FIRST = 15;

/** A click anywhere in it presses its first link or button. @param {Child[]} cells */
export function row(...cells) {
  const element = el(
    "tr",
    "",
    cells.map((cell) => el("td", "", cell)),
  );
  element.onclick = ({ target }) => {
    const first = element.querySelector("a, button");
    const isOnControl = target instanceof Element && target.closest("a, button");
    if (first instanceof HTMLElement && !isOnControl && getSelection()?.isCollapsed !== false) first.click();
  };
  return element;
}

/** A long one shows its first rows until the rest are asked for. @param {string} classes @param {string[]} heads @param {HTMLElement[]} rows */
export function table(classes, heads, rows) {
  const folded = rows.length > SHOWN_AT_FIRST * 1.5 ? rows.slice(SHOWN_AT_FIRST) : [];
  folded.forEach((each) => (each.hidden = true));
  const more = el("button", "more", `Show all ${figure(rows.length)}`);
  more.onclick = () => {
    folded.forEach((each) => (each.hidden = false));
    more.remove();
    /** @type {HTMLElement | null} */ (folded[0].querySelector("a, button"))?.focus();
  };
  const head = el(
    "tr",
    "",
    heads.map((text) => el("th", { scope: "col" }, text)),
  );
  const whole = el("table", "", el("thead", "", head), el("tbody", "", rows));
  return el("div", `table ${classes}`, whole, folded.length > 0 && more);
}

/** A figure, with a bar for its share. @param {number} own @param {number} all */
export const share = (own, all) =>
  el("span", "share", el("span", "value", figure(own)), el("span", "track", own > 0 && segment("", 0, own / all)));
