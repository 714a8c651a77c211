// The frame around the views of one repository: its name, and the way between them.

/** @import {IconName} from "../drawing/icons.js" */
/** @import {Route, View} from "../shell/routes.js" */
import { el, fill, link } from "../drawing/dom.js";
import { icon } from "../drawing/icons.js";
import { lastRepository } from "../service/catalog.js";
import { askRoute, codeRoute, HOME, routeTo } from "../shell/routes.js";
import { logo, menuButton } from "../shell/sidebar.js";

/** @type {[View, IconName, string][]} */
const TABS = [
  ["repo", "flow", "Overview"],
  ["code", "code", "Code"],
  ["search", "search", "Search"],
  ["review", "diff", "Review"],
];

/** Gives the element that the view fills. @param {HTMLElement} main @param {Route} route */
export function workspace(main, { view, key: name }) {
  lastRepository.set(name);
  const tabs = TABS.map(([target, emblem, label]) => {
    const attributes = { class: "tab", href: routeTo(target, name), "aria-current": target === view && "page" };
    return el("a", attributes, icon(emblem), label);
  });
  const bar = el(
    "header",
    "workspace-bar",
    menuButton(),
    el("a", { class: "brand", href: HOME, "aria-label": "Inquest" }, logo()),
    link(routeTo("repo", name), "workspace-name name", name),
    el("nav", { class: "tabs", "aria-label": `Views of ${name}` }, tabs),
    link(askRoute([name]), "button", "Ask"),
  );
  const content = el("div", "workspace-view");
  fill(main, el("div", `workspace workspace-${view}`, bar, content));
  return content;
}

/**
 * A path in which each folder is a link.
 * @param {string} repository @param {string} path @param {(folder: string) => string} [routeOf]
 */
export function breadcrumbs(repository, path, routeOf = (folder) => codeRoute(repository, folder)) {
  const names = [repository, ...path.split("/").filter(Boolean)];
  return names.flatMap((name, place) => {
    if (place === names.length - 1) return el("strong", "", name);
    return [link(routeOf(names.slice(1, place + 1).join("/")), "", name), el("span", "muted", "/")];
  });
}
