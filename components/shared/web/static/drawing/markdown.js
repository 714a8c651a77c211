// Draws Markdown from the tree that the server parses it into. Links, images and HTML stay the text that they are.

/** @import {MarkdownNode} from "../service/types.js" */
/** @typedef {(number: number | null) => Node | null} Marker Draws `[2]` or `[?]`, or declines to. */
import * as api from "../service/api.js";
import { el } from "./dom.js";
import { highlight } from "./highlight.js";

/** @type {Record<string, keyof HTMLElementTagNameMap>} */
const TAGS = {
  paragraph: "p",
  heading: "h3",
  quote: "blockquote",
  list: "ul",
  item: "li",
  emphasis: "em",
  strong: "strong",
};

/** Text in which only `code` is special, such as an error's message. @param {string} text */
export function withCode(text) {
  return text.split(/`([^`]+)`/).map((part, place) => (place % 2 ? el("code", "", part) : part));
}

/** @param {MarkdownNode} node */
const childrenOf = (node) => (node.kind === "element" ? node.children : []);

/** @param {MarkdownNode[]} rows @param {Marker} marker */
function table(rows, marker) {
  const drawn = rows.map((row, place) => {
    const cells = childrenOf(row).map((cell) => el(place === 0 ? "th" : "td", "", draw(childrenOf(cell), marker)));
    return el("tr", "", cells);
  });
  return el("div", { class: "scrolls", tabindex: 0 }, el("table", "", drawn));
}

/** @param {MarkdownNode} node @param {Marker} marker @returns {Node | string} */
function drawOne(node, marker) {
  switch (node.kind) {
    case "text":
      return node.text;
    case "code":
      return el("code", "", node.text);
    case "marker":
      return marker(node.number) ?? `[${node.number ?? "?"}]`;
    case "break":
      return el("br");
    case "rule":
      return el("hr");
    case "code_block": {
      const lines = highlight(node.text, node.language).map((code) => el("div", "", code()));
      return el("pre", { tabindex: 0 }, lines);
    }
    default:
      if (node.tag === "table") return table(node.children, marker);
      if (node.start !== undefined) return el("ol", { start: node.start }, draw(node.children, marker));
      return el(TAGS[node.tag] ?? "span", "", draw(node.children, marker));
  }
}

/** A marker stays on one line with the punctuation after it. @param {MarkdownNode[]} nodes @param {Marker} marker */
function draw(nodes, marker) {
  const drawn = nodes.map((node) => drawOne(node, marker));
  nodes.forEach((node, place) => {
    const [before, own, after] = [drawn[place - 1], drawn[place], drawn[place + 1]];
    if (node.kind !== "marker" || typeof own === "string") return;
    if (typeof before === "string") drawn[place - 1] = before.trimEnd();
    const punctuation = typeof after === "string" && /^[.,;:)]/.test(after) && after[0];
    if (punctuation) drawn[place + 1] = after.slice(1);
    drawn[place] = el("span", "unbroken", own, punctuation);
  });
  return drawn;
}

/** If the server cannot parse it, the text is shown as it was written. @param {string} text @param {Marker} marker */
export async function markdown(text, marker) {
  const nodes = await api.markdown(text).catch(() => null);
  return el("div", "prose", nodes ? draw(nodes, marker) : el("p", "as-written", text));
}
