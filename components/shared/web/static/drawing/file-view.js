// A text with its line numbers. A long one is drawn a stretch at a time.

import { el } from "./dom.js";
import { highlight } from "./highlight.js";
import { line } from "./listing.js";

const STRETCH = 300;

/**
 * @param {{text: string, language: string, firstLine: number}} file
 * @param {number} around The line to start at.
 * @param {(row: HTMLElement, number: number) => void} decorate Called for each line that is drawn.
 */
export function fileView({ text, language, firstLine }, around, decorate) {
  const lines = highlight(text.replace(/\n$/, ""), language);
  /** @param {number} from @param {number} to Places in `lines`. */
  const rows = (from, to) =>
    lines.slice(from, to).map((code, offset) => {
      const row = line(firstLine + from + offset, code());
      decorate(row, firstLine + from + offset);
      return row;
    });

  const middle = Math.min(around - firstLine, lines.length);
  let top = Math.max(0, middle - STRETCH);
  let bottom = Math.max(middle + STRETCH, top === 0 ? 2 * STRETCH : 0);
  const earlier = el("button", { class: "more", hidden: top === 0 }, "Show earlier lines");
  const later = el("button", { class: "more", hidden: bottom >= lines.length }, "Show later lines");
  const listing = el("div", "listing", rows(top, bottom));
  earlier.onclick = () => {
    const [first, from] = [listing.firstElementChild, Math.max(0, top - STRETCH)];
    listing.prepend(...rows(from, top));
    top = from;
    earlier.hidden = top === 0;
    first?.scrollIntoView({ block: "center" });
  };
  later.onclick = () => {
    listing.append(...rows(bottom, bottom + STRETCH));
    bottom += STRETCH;
    later.hidden = bottom >= lines.length;
  };
  return [earlier, listing, later];
}
