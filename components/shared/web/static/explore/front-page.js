// A repository's front page: what it is, how it is laid out, where it starts, what changed and what to ask.

/** @import {Route} from "../shell/routes.js" */
/** @import {Activity, Claim, Commit, FrontPage} from "../service/types.js" */
import { composer } from "../ask/composer.js";
import { startConversation } from "../ask/questions.js";
import { starterCards } from "../ask/starters.js";
import { el, fill, link } from "../drawing/dom.js";
import { ago, count, fileName, shortHash, subject } from "../drawing/format.js";
import { highlight } from "../drawing/highlight.js";
import { withCode } from "../drawing/markdown.js";
import { failure, fillLater, loading } from "../drawing/notices.js";
import { freshness, languages, size, trouble } from "../repositories/facts.js";
import * as api from "../service/api.js";
import { repositoryCalled } from "../service/catalog.js";
import { codeRoute, commitRoute, routeTo, setTitle } from "../shell/routes.js";
import { partsDiagram, partsTable } from "./parts.js";
import { breadcrumbs } from "./workspace.js";

const [FEWEST_WORDS, ENOUGH_CHARACTERS, MOST_CHARACTERS] = [4, 110, 340];
/** The overview's headings that say how to use it. */
const USING = ["Starts at", "Build", "Test"];

/** @param {string} title @param {import("../drawing/dom.js").Child[]} body */
const panel = (title, ...body) => el("section", "panel", el("h2", "", title), ...body);

/** The words of a quote from a README, a comment or a manifest, without the marks around them. @param {string} quote */
const wordsOf = (quote) =>
  quote
    .replace(/^\s*"?description"?\s*[=:]\s*"(.*)",?$/s, "$1")
    .replace(/<\/?[a-z][^>]*>|!\[[^\]]*\]\([^)]*\)|\*\*|^\s*(\/\/[/!]?|#+|\*|>)\s/gm, "")
    .replace(/\[([^\]]*)\](\([^)]*\)|\[[^\]]*\])?/g, "$1")
    .replace(/\s+/g, " ")
    .trim();

/** What it says of itself. @param {Claim[]} claims */
function description(claims) {
  const paragraphs = [];
  let length = 0;
  for (const { heading, quote, source } of claims) {
    const words = wordsOf(quote);
    const isProse = words.split(" ").length >= FEWEST_WORDS && !/https?:|:$/.test(words);
    if (heading !== "About" || !source || !isProse || length >= ENOUGH_CHARACTERS || paragraphs.length >= 2) continue;
    // A second line that is no longer than the first mostly says the same again.
    if (words.length < 2 * length) continue;
    length += words.length;
    const text = words.length > MOST_CHARACTERS ? `${words.slice(0, words.lastIndexOf(" ", MOST_CHARACTERS))}…` : words;
    const href = codeRoute(source.repo_name, source.file_path, source.start_line, source.end_line);
    paragraphs.push(
      el("p", "", withCode(text), " ", link(href, "tag", `${fileName(source.file_path)}:${source.start_line}`)),
    );
  }
  return paragraphs;
}

/** @param {Claim[]} claims */
function entryPoints(claims) {
  const rows = claims.flatMap(({ heading, source }) => {
    if (!source || !USING.includes(heading ?? "")) return [];
    const [code] = highlight(source.text.trim(), source.language);
    const where = el("small", "name muted", `${heading} · ${source.file_path}:${source.start_line}`);
    return link(
      codeRoute(source.repo_name, source.file_path, source.start_line),
      "item",
      el("span", "said", code()),
      where,
    );
  });
  return rows.length > 0 && panel("Where to start", el("div", "items", rows));
}

/** @param {Commit} commit */
export function commitItem(commit, href = commitRoute(commit.repo_name, commit.hash)) {
  const facts = [shortHash(commit.hash), commit.author, ago(commit.timestamp)].join(" · ");
  return link(href, "item", el("span", "name", withCode(subject(commit))), el("small", "name muted", facts));
}

/** @param {Activity} activity */
function recentChanges({ commits, gaps }) {
  return [
    el(
      "div",
      "items",
      commits.map((commit) => commitItem(commit)),
    ),
    ...gaps.map((gap) => el("p", "aside muted", gap)),
  ];
}

/** @param {string} name @param {FrontPage} page @param {string} path */
async function sections(name, page, path) {
  const { folder, parts, total_parts: total, overview } = page;
  const [changes, list] = [el("div"), el("div", "", partsTable(name, page))];
  fillLater(changes, "the history", async () => {
    const activity = await api.activity(
      name,
      path,
      parts.map((part) => part.path),
    );
    if (!list.contains(document.activeElement)) fill(list, partsTable(name, page, activity));
    return recentChanges(activity);
  });
  const picture = await partsDiagram(name, parts).catch((error) => failure("The diagram could not be drawn", error));
  const which = parts.length < total ? `The ${parts.length} main parts, of ${total}` : count(total, "part");
  const table = parts.length > 0 && panel(`${which}${folder && ` in ${folder}/`}`, list);
  const side = el("div", "column", entryPoints(overview?.claims ?? []), panel("Changed lately", changes));
  return [el("div", "columns", picture ? panel("How it fits together", picture) : table, side), picture && table];
}

/** @param {HTMLElement} view @param {AbortSignal} signal @param {Route} route */
export async function showFrontPage(view, signal, { key: name, query }) {
  const path = query.get("path") ?? "";
  const repository = repositoryCalled(name);
  setTitle(path ? `${name}/${path}` : name);
  const title = el(
    "h1",
    "crumbs",
    breadcrumbs(name, path, (folder) => routeTo("repo", name, { path: folder })),
  );
  const [about, starters, rest] = [el("div", "description"), el("div"), el("div", "column", loading("the overview"))];
  const facts =
    !path &&
    repository &&
    el(
      "div",
      "vitals",
      el("p", "", size(repository)),
      languages(repository),
      el("small", "muted", freshness(repository)),
    );
  const box = composer({ label: `Ask about ${name}`, onAsk: startConversation, repositories: () => [name] });
  const header = el("header", "", el("div", "", title, about), facts);
  fill(
    view,
    el("div", "front", header, repository && trouble(repository), el("div", "stack", box.form, starters), rest),
  );
  if (repository?.problem) return fill(rest);
  await fillLater(rest, "the overview", async () => {
    const page = await api.frontPage(name, path);
    if (signal.aborted) return null;
    fill(about, description(page.overview?.claims ?? []));
    fill(starters, starterCards(page.starters, box.suggest));
    return sections(name, page, path);
  });
}
