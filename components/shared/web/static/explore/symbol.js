// What a name in the source leads to: its definition, what calls or uses it, what implements it, and its tests.

/** @import {Definition, MapReply, Site} from "../service/types.js" */
import { el, link, section } from "../drawing/dom.js";
import { figure, shortName } from "../drawing/format.js";
import { items } from "../drawing/items.js";
import { fillLater } from "../drawing/notices.js";
import * as api from "../service/api.js";
import { routeTo } from "../shell/routes.js";

const MOST_SITES = 200;
const CALLABLE = ["function", "method", "constructor", "test"];
const TYPES = ["class", "interface", "trait", "struct", "type"];

/** How the map is told of just this definition. @param {Definition} definition */
const placeOf = ({ file_path: path, line }) => `${path}:${line}`;

/** Shows some lines, with a definition's callers and tests beside them. @param {string} repository @param {Definition} about */
export const symbolRoute = (repository, about, path = about.file_path, line = about.line) =>
  routeTo("code", repository, { path, lines: line, name: shortName(about.symbol), at: placeOf(about) });

/**
 * The definitions that a name on a line could mean, and whether the map is sure.
 * @param {string} repository @param {string} name @param {string} at Such as `shop/carts.py:12`.
 */
async function meanings(repository, name, at) {
  const [path, line] = [at.slice(0, at.lastIndexOf(":")), Number(at.slice(at.lastIndexOf(":") + 1))];
  const outline = (await api.map(repository, "outline", path, 1000))?.definitions ?? [];
  const own = outline.filter((each) => shortName(each.symbol) === name);
  const here = own.find((each) => each.line === line);
  if (here) return { all: [here], isSure: true };
  if (outline.some((each) => each.line <= line && line <= each.end_line)) {
    const calls = (await api.map(repository, "callees", at, 1000))?.resolved ?? [];
    const called = calls.find((site) => site.line === line && site.to.symbol.split(".").includes(name));
    if (called) return { all: [called.to], isSure: true };
  }
  if (own.length > 0) return { all: own, isSure: false };
  const found = await api.map(repository, "find", name);
  return { all: found?.target ? [found.target] : (found?.candidates ?? []), isSure: false };
}

/** @param {string} repository @param {Definition} definition */
const definitionItem = (repository, definition) =>
  link(
    symbolRoute(repository, definition),
    "item",
    el("span", "place name", definition.symbol),
    el("small", "name muted", `${definition.kind} · ${placeOf(definition)}`),
  );

/** @param {string} repository @param {Definition} about @param {string} title @param {MapReply | null} reply */
function sites(repository, about, title, reply) {
  if (!reply) return null;
  /** @param {Site} site */
  const item = ({ file_path: path, line, from, text }) =>
    link(
      symbolRoute(repository, about, path, line),
      "item",
      el("span", { class: "place name", title: text }, from?.symbol ?? text),
      el("small", "name muted", `${path}:${line}`),
    );
  const { resolved, possible, total_resolved: sure, total_possible: unsure, is_cut_short: isCutShort } = reply;
  const isPartial = isCutShort || resolved.length + possible.length < sure + unsure;
  return [
    section(
      `${title} · ${figure(sure)}`,
      sure > 0 ? items(resolved.map(item)) : el("p", "aside muted", "None that the map can follow."),
    ),
    unsure > 0 && section(`Possibly, by name alone · ${figure(unsure)}`, items(possible.map(item))),
    isPartial && el("p", "aside muted", "There may be more than are listed."),
  ];
}

/** @param {string} repository @param {Definition} definition @param {string} query @param {string} title */
function related(repository, definition, query, title) {
  const element = el("div", "stack");
  fillLater(element, "the list", async () => {
    const reply = await api.map(repository, query, placeOf(definition), MOST_SITES);
    const isEmpty = reply && reply.total_resolved + reply.total_possible === 0;
    return !(query === "implementers" && isEmpty) && sites(repository, definition, title, reply);
  });
  return element;
}

/** @param {string} repository @param {string} name @param {string} at */
export async function symbolPanel(repository, name, at) {
  const { all, isSure } = await meanings(repository, name, at);
  const search = link(routeTo("search", repository, { q: name, exact: 1 }), "onward aside", "Search for the text");
  const listed = items(all.map((each) => definitionItem(repository, each)));
  if (all.length === 0)
    return [
      el("p", "aside muted", "It is not defined at the top of any file here. It may be local, or a library's."),
      search,
    ];
  if (all.length > 1) return [section(`It could be any of ${all.length}`, listed), search];
  const [definition] = all;
  const isCallable = CALLABLE.includes(definition.kind);
  return [
    section(isSure ? "Definition" : "Definition, by name alone", listed),
    related(repository, definition, isCallable ? "callers" : "uses", isCallable ? "Callers" : "Uses"),
    (TYPES.includes(definition.kind) || definition.kind === "method") &&
      related(repository, definition, "implementers", "Implementers"),
    related(repository, definition, "tests", "Tests"),
    search,
  ];
}

/** A file's definitions. @param {string} repository @param {string} path */
export async function outlinePanel(repository, path) {
  const reply = await api.map(repository, "outline", path, 1000);
  const listed = reply?.definitions.filter((each) => each.kind !== "field") ?? [];
  const rows = listed.map((each) => {
    const isInside = listed.some((other) => other !== each && each.symbol.startsWith(`${other.symbol}.`));
    const kind = el("span", { class: `sort sort-${each.kind}`, title: each.kind, "aria-hidden": "true" }, each.kind[0]);
    const name = el("span", "place name", isInside ? shortName(each.symbol) : each.symbol);
    const href = routeTo("code", repository, { path, lines: each.line });
    return link(href, isInside ? "inner" : "", kind, name);
  });
  return rows.length > 0 ? el("div", "outline", rows) : el("p", "aside muted", "It defines nothing.");
}
