// Colours source text by its words, strings and comments. It does not parse, and never changes the text.

import { el } from "./dom.js";
import { familyOf } from "./languages.js";

/** Beyond these, text is most likely generated, and scanning it could stall the page. */
const [LONGEST_TEXT, LONGEST_LINE] = [2_000_000, 5_000];

/** @param {string} text @param {string} language @returns {Generator<[kind: string, text: string]>} */
function* tokens(text, language) {
  const family = familyOf(language);
  let done = 0;
  if (family && text.length <= LONGEST_TEXT && text.split("\n").every((line) => line.length <= LONGEST_LINE)) {
    const keywords = new Set(family.keywords.split(/\s+/));
    const [comments, strings] = [family.comment, family.string].map((forms) =>
      forms.map((form) => form.source).join("|"),
    );
    for (const match of text.matchAll(new RegExp(`(${comments})|(${strings})|(\\d\\w*(?:\\.\\d+)?)|\\w+`, "g"))) {
      const [word, comment, string, number] = match;
      const end = match.index + word.length;
      const kind =
        (comment && "comment") ||
        (string && "string") ||
        (number && "number") ||
        (keywords.has(word) && text[match.index - 1] !== "." && "keyword") ||
        (/^[A-Z].*[a-z]/.test(word) && "type") ||
        (text[end] === "(" && "call");
      if (!kind) continue;
      yield ["", text.slice(done, match.index)];
      yield [kind, word];
      done = end;
    }
  }
  yield ["", text.slice(done)];
}

/**
 * For each line, a function that builds its nodes, so that a long file costs only the lines that are shown.
 * @param {string} text @param {string} language
 */
export function highlight(text, language) {
  /** @type {[string, string][][]} */
  const lines = [[]];
  for (const [kind, token] of tokens(text, language)) {
    token.split("\n").forEach((part, place) => {
      if (place > 0) lines.push([]);
      if (part) lines[lines.length - 1].push([kind, part]);
    });
  }
  return lines.map((line) => () => line.map(([kind, part]) => (kind ? el("span", `syntax-${kind}`, part) : part)));
}
