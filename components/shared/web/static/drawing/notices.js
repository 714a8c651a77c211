// The states that every view shares: loading, failed, empty, and a note beside the content.

/** @import {Child} from "./dom.js" */
/** @import {IconName} from "./icons.js" */
import { el, fill } from "./dom.js";
import { capitalised, messageOf, sentence } from "./format.js";
import { icon } from "./icons.js";
import { withCode } from "./markdown.js";

/** @param {"info" | "warn" | "bad"} tone @param {string} title @param {Child[]} body */
export function notice(tone, title, ...body) {
  const text = el("div", "", title && el("strong", "", title), ...body);
  return el("div", `notice notice-${tone}`, icon(tone === "info" ? "info" : "alert"), text);
}

/** @param {string} title @param {unknown} error @param {() => unknown} [retry] */
export function failure(title, error, retry) {
  const box = notice("bad", title, el("p", "", withCode(messageOf(error))));
  box.setAttribute("role", "alert");
  if (retry) box.append(el("button", { class: "button", onclick: () => retry() }, "Try again"));
  return box;
}

/** @param {string} what */
export function loading(what) {
  const bars = [1, 2, 3, 4].map(() => el("span"));
  return el("div", { class: "skeleton", role: "status", "aria-label": `Loading ${what}` }, bars);
}

/** @param {IconName} emblem @param {string} title @param {string} text @param {Child} [action] */
export function emptyState(emblem, title, text, action) {
  return el("div", "empty", el("span", "emblem", icon(emblem)), el("h2", "", title), el("p", "muted", text), action);
}

/**
 * Fills an element with what `load` gives, and until then with a placeholder. A failure can be tried again.
 * @param {Element} element @param {string} what Such as `the diff`. @param {() => Promise<Child>} load
 */
export async function fillLater(element, what, load) {
  fill(element, loading(what));
  try {
    fill(element, await load());
  } catch (error) {
    fill(
      element,
      failure(`${capitalised(what)} could not be loaded`, error, () => fillLater(element, what, load)),
    );
  }
}

/** @param {string[]} texts The server's warnings. */
export const notes = (texts) => texts.map((text) => notice("info", "", el("p", "", withCode(sentence(text)))));
