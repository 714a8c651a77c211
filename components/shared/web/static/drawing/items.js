// A list of links, of which a long one shows only its start until the rest is asked for.

import { el } from "./dom.js";

const SHOWN_AT_FIRST = 6;

/** @param {HTMLElement[]} all */
export function items(all) {
  const rest = all.length > SHOWN_AT_FIRST + 1 ? all.slice(SHOWN_AT_FIRST) : [];
  const more = el("button", "item onward", `${rest.length} more`);
  more.onclick = () => {
    more.replaceWith(...rest);
    rest[0].focus();
  };
  return el("div", "items", all.slice(0, all.length - rest.length), rest.length > 0 && more);
}
