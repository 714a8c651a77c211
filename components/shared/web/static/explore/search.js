// Searching a repository: by meaning and by file name, or for an exact text.

/** @import {Route} from "../shell/routes.js" */
/** @import {Hit} from "../service/types.js" */
import { el, fill, link, section } from "../drawing/dom.js";
import { count } from "../drawing/format.js";
import { icon } from "../drawing/icons.js";
import { excerpt } from "../drawing/listing.js";
import { emptyState, fillLater } from "../drawing/notices.js";
import * as api from "../service/api.js";
import { codeRoute, routeTo, setTitle } from "../shell/routes.js";

const [MOST_FILES, LINES_OF_HIT] = [5, 4];

/** @param {string} href @param {string} path @param {string} detail @param {import("../drawing/dom.js").Child} lines */
const result = (href, path, detail, lines) =>
  el(
    "div",
    "citation",
    link(href, "citation-head", icon("file"), el("span", "place", path), el("span", "name muted", detail)),
    lines,
  );

/** A press on a line opens the file there. @param {string} repository @param {string} path @param {HTMLElement} card */
function leadingToLines(repository, path, card) {
  card.onclick = ({ target }) => {
    const row = target instanceof Element && target.closest(".line");
    if (row && getSelection()?.isCollapsed !== false)
      location.assign(codeRoute(repository, path, Number(row.getAttribute("data-number"))));
  };
  return card;
}

/** The few lines of it that hold most of the words. @param {string} repository @param {Hit} hit @param {string[]} words */
function hitCard(repository, { file_path: path, chunk_name: name, start_line: first, content, language }, words) {
  const lines = content.trimEnd().split("\n");
  const scores = lines.map((text) => words.filter((word) => text.toLowerCase().includes(word)).length);
  const best = scores.indexOf(Math.max(...scores));
  const from = Math.max(0, Math.min(lines[best - 1]?.trim() ? best - 1 : best, lines.length - LINES_OF_HIT));
  const text = lines
    .slice(from, from + LINES_OF_HIT)
    .join("\n")
    .trimEnd();
  const card = result(
    codeRoute(repository, path, first + best),
    path,
    name,
    excerpt([{ text, language, start_line: first + from }]),
  );
  if (scores[best] > 0) card.querySelector(`[data-number="${first + best}"]`)?.classList.add("also-quoted");
  return leadingToLines(repository, path, card);
}

/** @param {string} repository @param {string} text */
async function bestMatches(repository, text) {
  const [{ results }, { entries }] = await Promise.all([
    api.search(repository, text),
    api.tree(repository, { matching: text }),
  ]);
  const words = text.toLowerCase().match(/[\p{L}\p{N}_]{3,}/gu) ?? [];
  const files = entries
    .slice(0, MOST_FILES)
    .map(({ path }) => link(codeRoute(repository, path), "item with-icon place", icon("file"), path));
  const hits = results.map((hit) => hitCard(repository, hit, words));
  return [
    section("Files with that name", files.length > 0 && el("div", "items", files)),
    section("Best matches", hits.length > 0 && el("div", "stack", hits)),
  ];
}

/** @param {string} repository @param {string} text */
async function exactMatches(repository, text) {
  const { matches, total, files, is_cut_short: isCutShort } = await api.grep(repository, text);
  const cards = [...new Set(matches.map((match) => match.file_path))].map((path) => {
    const own = matches.filter((match) => match.file_path === path);
    const language = path.slice(path.lastIndexOf(".") + 1);
    const lines = excerpt(own.map((match) => ({ text: match.text.trim(), language, start_line: match.line })));
    return leadingToLines(
      repository,
      path,
      result(codeRoute(repository, path, own[0].line), path, count(own.length, "line"), lines),
    );
  });
  const shown = matches.length < total ? `, of which the first ${matches.length} are shown` : "";
  const title = `${isCutShort ? "At least " : ""}${count(total, "line")} in ${count(files, "file")}${shown}`;
  return [section(title, cards.length > 0 && el("div", "stack", cards))];
}

/** @param {HTMLElement} view @param {AbortSignal} _signal @param {Route} route */
export async function showSearch(view, _signal, { key: repository, query }) {
  const [text, isExact] = [query.get("q") ?? "", query.has("exact")];
  setTitle(`${text || "Search"} · ${repository}`);
  const label = `Search ${repository}`;
  const field = el("input", {
    type: "search",
    value: text,
    placeholder: label,
    "aria-label": label,
    autocapitalize: "off",
  });
  const exact = el("input", { type: "checkbox", checked: isExact });
  const form = el("form", "search-box", icon("search"), field, el("label", "with-icon muted", exact, "Exact text"));
  form.onsubmit = (event) => {
    event.preventDefault();
    location.assign(routeTo("search", repository, { q: field.value.trim(), exact: exact.checked && 1 }));
  };
  exact.onchange = () => field.value.trim() && form.requestSubmit();
  form.append(el("button", "button", "Search"));
  const results = el("div", "results");
  fill(view, el("div", "page", el("h1", "unseen", label), form, results));
  if (!text || !matchMedia("(pointer: coarse)").matches) field.focus();
  field.setSelectionRange(text.length, text.length);
  if (!text)
    return fill(
      results,
      emptyState("search", "Find code", "Describe it in your own words, or give a name or a part of a path."),
    );
  await fillLater(results, "the results", async () => {
    const found = await (isExact ? exactMatches : bestMatches)(repository, text);
    return found.some(Boolean)
      ? found
      : emptyState("search", "Nothing matches", "Try the words that the code itself would use.");
  });
}
