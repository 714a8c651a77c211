// Lines of source beside their numbers.

/** @import {Source} from "../service/types.js" */
import { el } from "./dom.js";
import { count } from "./format.js";
import { highlight } from "./highlight.js";

const LONGEST_QUOTE = 8;
const DEEPEST_HANG = 16;

/** @param {Source} source @param {number} number */
export const covers = (source, number) => source.start_line <= number && number <= source.end_line;

/** The number is drawn by CSS, so that it is not copied with the code. @param {number} number @param {HTMLElement} code */
export function line(number, code) {
  // A line that wraps goes on under its own indentation.
  const indent = code.textContent.replaceAll("\t", "    ").search(/\S|$/);
  code.style.setProperty("--hang", `${Math.min(indent, DEEPEST_HANG) + 4}ch`);
  return el("span", { class: "line", "data-number": number }, code);
}

/** The quoted lines of one piece of evidence, in order, without the indentation that they share. @param {{text: string, language: string, start_line: number}[]} sources */
export function excerpt(sources) {
  const quoted = sources.filter((source) => source.text).sort((a, b) => a.start_line - b.start_line);
  const indents = quoted.flatMap((source) => source.text.split("\n").map((text) => text.search(/\S/)));
  const shared = Math.min(...indents.filter((indent) => indent >= 0));
  const rows = [];
  let last = 0;
  for (const { text, language, start_line: start } of quoted) {
    const lines = highlight(
      text
        .split("\n")
        .map((part) => part.slice(shared))
        .join("\n"),
      language,
    );
    for (const [place, code] of lines.slice(0, LONGEST_QUOTE).entries()) {
      if (start + place <= last) continue;
      const row = line(start + place, code());
      row.classList.toggle("after-gap", last > 0 && start + place > last + 1);
      rows.push(row);
      last = start + place;
    }
    if (lines.length > LONGEST_QUOTE) rows.push(el("span", "elided", count(lines.length - LONGEST_QUOTE, "more line")));
  }
  return rows.length > 0 && el("span", "listing", rows);
}
