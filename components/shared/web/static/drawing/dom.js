// Builds elements. A string always becomes a text node, so nothing is ever parsed as markup.

/**
 * @typedef {Node | string | false | null | undefined} Leaf
 * @typedef {Leaf | (Leaf | Leaf[])[]} Child
 * @typedef {Record<string, string | number | boolean | null | undefined | ((event: Event) => unknown)>} Attributes
 */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string | Attributes} attributes Class names, or attributes. A function listens: `onclick`.
 * @param {Child[]} children
 */
export function el(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  const named = typeof attributes === "string" ? { class: attributes || null } : attributes;
  for (const [name, value] of Object.entries(named)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (value === true) element.setAttribute(name, "");
    else if (value !== false && value !== null && value !== undefined) element.setAttribute(name, String(value));
  }
  fill(element, ...children);
  return element;
}

/**
 * Replaces an element's children, leaving out those that are false, absent or empty.
 * @param {Element} element
 * @param {Child[]} children
 */
export function fill(element, ...children) {
  const fragment = document.createDocumentFragment();
  for (const child of children.flat(2)) if (child) fragment.append(child);
  element.replaceChildren(fragment);
}

/**
 * One part of a horizontal bar. The policy forbids style attributes, but not the CSSOM.
 * @param {string} classes
 * @param {number} start From 0 to 1, as is `length`.
 * @param {number} length
 */
export function segment(classes, start, length) {
  const part = el("span", `segment ${classes}`);
  part.style.left = `${start * 100}%`;
  part.style.width = `${length * 100}%`;
  return part;
}

/**
 * Draws part of the page again, and gives the focus back to the control with the same label or address.
 * @param {Element} element @param {Child[]} children
 */
export function redraw(element, ...children) {
  const nameOf = (/** @type {Element} */ control) => control.ariaLabel ?? control.getAttribute("href");
  const { activeElement: focused } = document;
  const name = focused && element.contains(focused) && nameOf(focused);
  fill(element, ...children);
  if (!name) return;
  const same = [...element.querySelectorAll("a, button")].find((control) => nameOf(control) === name);
  if (same instanceof HTMLElement) same.focus();
}

/** @param {string} tag @param {Record<string, string | number>} attributes @param {Element[]} children */
export function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/** @param {string} href @param {string} classes @param {Child[]} children */
export const link = (href, classes, ...children) => el("a", { href, class: classes || null }, ...children);

/** Children under a small heading, or nothing if there are none. @param {string} title @param {Child} body */
export const section = (title, body) => body && el("section", "", el("h3", "label", title), body);

const announcer = el("div", { class: "unseen", "aria-live": "polite" });

/** Says something to a screen reader. @param {string} text */
export function announce(text) {
  if (!announcer.isConnected) document.body.append(announcer);
  announcer.textContent = text;
}
