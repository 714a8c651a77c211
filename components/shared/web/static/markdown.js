// Renders the Markdown that models write. Links, images and HTML stay as the text that they are.

/** @typedef {(number: number | null) => Node | null} Marker Draws `[2]` or `[?]`, or declines to. */
import { el } from "./dom.js";
import { highlight } from "./highlight.js";

const INLINE = /(`{1,3})(?!`)(.+?)\1|(?<![\w*])(\*{1,2})(?![\s*])(.{1,400}?)(?<![\s*])\3(?![\w*])|\[(\d{1,2}|\?)\]/gs;
const FENCE = /^\s*(```|~~~)\s*([\w+#-]*)\s*$/;
const ITEM = /^(\s*)(?:[-*+•]|(\d{1,3})[.)])\s+/;
const HEADING = /^#{1,6}\s+/;
const RULER = /^(?=.*\|)(?=.*-)[\s|:-]+$/;

/** Text in which only `code` is special, such as an error's message. @param {string} text */
export function withCode(text) {
  return text.split(/`([^`]+)`/).map((part, place) => (place % 2 ? el("code", "", part) : part));
}

/**
 * As the host reads them, brackets that touch a name are an index, unless they end a sentence.
 * @param {string} before @param {string} after
 */
const isIndex = (before, after) => before === "]" || (/\w/.test(before) && !/^(\.?(\n|$)|\. )/.test(after));

/** @param {string} text @param {Marker} marker @returns {(Node | string)[]} */
function inline(text, marker) {
  const nodes = [];
  let [done, markerEnd] = [0, -1];
  for (const match of text.matchAll(INLINE)) {
    const [whole, , code, stars, stressed, number] = match;
    let end = match.index + whole.length;
    let node = null;
    if (code) node = el("code", "", code);
    else if (stars) node = el(stars === "*" ? "em" : "strong", "", inline(stressed, marker));
    else if (match.index === markerEnd || !isIndex(text.charAt(match.index - 1), text.slice(end, end + 2))) {
      node = marker(number === "?" ? null : Number(number));
      if (!node) continue;
      // Punctuation stays on the marker's line.
      const [punctuation = ""] = /^[.,;:)]/.exec(text.slice(end, end + 1)) ?? [];
      node = el("span", "unbroken", node, punctuation);
      markerEnd = end += punctuation.length;
    }
    if (!node) continue;
    const before = text.slice(done, match.index);
    nodes.push(number ? before.trimEnd() : before, node);
    done = end;
  }
  return [...nodes, text.slice(done)];
}

/** Removes and returns the leading lines that pass a test. @param {string[]} lines @param {(line: string) => boolean} test */
function take(lines, test) {
  const end = lines.findIndex((line) => !test(line));
  return lines.splice(0, end < 0 ? lines.length : end);
}

/** @param {string[]} lines @param {Marker} marker @param {number} depth @returns {HTMLElement} */
function list(lines, marker, depth) {
  const [, indent, start] = ITEM.exec(lines[0]) ?? [];
  const items = [];
  while (ITEM.test(lines[0] ?? "")) {
    const first = lines.splice(0, 1)[0].replace(ITEM, "");
    const under = take(lines, (line) => line.search(/\S/) > indent.length);
    items.push(el("li", "", inline(first, marker), blocks(under, marker, depth + 1)));
  }
  return start ? el("ol", { start }, items) : el("ul", "", items);
}

/** @param {string[]} lines @param {Marker} marker */
function table(lines, marker) {
  /** @param {string} line @param {"th" | "td"} tag */
  const row = (line, tag) => {
    const cells = line
      .trim()
      .replace(/^\||\|$/g, "")
      .split(/(?<!\\)\|/);
    return el(
      "tr",
      "",
      cells.map((cell) => el(tag, "", inline(cell.trim().replaceAll("\\|", "|"), marker))),
    );
  };
  const [head, , ...body] = take(lines, (line) => line.includes("|"));
  return el(
    "div",
    "scrolls",
    el(
      "table",
      "",
      row(head, "th"),
      body.map((line) => row(line, "td")),
    ),
  );
}

/** Consumes `lines`. @param {string[]} lines @param {Marker} marker @param {number} depth @returns {HTMLElement[]} */
function blocks(lines, marker, depth) {
  const made = [];
  const next = () => lines.splice(0, 1)[0];
  for (take(lines, (line) => !line.trim()); lines.length > 0; take(lines, (line) => !line.trim())) {
    const fence = FENCE.exec(lines[0]);
    if (fence) {
      next();
      const code = take(lines, (line) => line.trim() !== fence[1]).join("\n");
      next();
      made.push(
        el(
          "pre",
          "",
          highlight(code, fence[2]).map((line) => el("div", "", line())),
        ),
      );
    } else if (HEADING.test(lines[0])) made.push(el("h3", "", inline(next().replace(HEADING, ""), marker)));
    else if (ITEM.test(lines[0]) && depth < 4) made.push(list(lines, marker, depth));
    else if (lines[0].includes("|") && RULER.test(lines[1] ?? "")) made.push(table(lines, marker));
    else if (lines[0].startsWith(">")) {
      const quoted = take(lines, (line) => line.startsWith(">")).map((line) => line.slice(1).trim());
      made.push(el("blockquote", "", inline(quoted.join("\n"), marker)));
    } else {
      const continues = (/** @type {string} */ line) =>
        ![/^\s*$|^[>|]/, FENCE, ITEM, HEADING].some((start) => start.test(line));
      made.push(el("p", "", inline([next(), ...take(lines, continues)].join("\n").trim(), marker)));
    }
  }
  return made;
}

/** @param {string} text @param {Marker} marker */
export const markdown = (text, marker) => el("div", "prose", blocks(text.split(/\r?\n/), marker, 0));
