// Browsing: the tree, a file or a folder, and beside it the file's outline or what a name leads to.

/** @import {Route} from "../shell/routes.js" */
import { el, fill, link } from "../drawing/dom.js";
import { fileName } from "../drawing/format.js";
import { icon } from "../drawing/icons.js";
import { emptyState, fillLater } from "../drawing/notices.js";
import * as api from "../service/api.js";
import { codeRoute, currentRoute, followRoutes, routeTo, setTitle } from "../shell/routes.js";
import { reader } from "./reader.js";
import { outlinePanel, symbolPanel } from "./symbol.js";
import { fileTree, folderListing } from "./tree.js";
import { breadcrumbs } from "./workspace.js";

/** @param {URLSearchParams} query */
function linesOf(query) {
  const [, start = 0, end = start] = /^(\d+)(?:-(\d+))?$/.exec(query.get("lines") ?? "") ?? [];
  return { start: Number(start), end: Math.max(Number(start), Number(end)) };
}

/** Whether a path is a file, a folder or neither. @param {string} repository @param {string} path */
async function sortOf(repository, path) {
  if (!path) return "folder";
  const { entries, total } = await api.tree(repository, { matching: path });
  if (entries.some((entry) => entry.path === path)) return "file";
  return entries.some((entry) => entry.path.startsWith(`${path}/`)) || total > entries.length ? "folder" : "nothing";
}

/** @param {HTMLElement} view @param {AbortSignal} signal @param {Route} first */
export async function showCode(view, signal, first) {
  const repository = first.key;
  const tree = fileTree(repository);
  const [middle, side] = [el("div", "reading"), el("aside", { class: "side", "aria-label": "Outline" })];
  fill(view, el("div", "browser", tree.element, middle, side));
  /** What is open. @type {{path: string, loaded: Promise<ReturnType<typeof reader> | undefined>} | undefined} */
  let open;
  let beside = "";

  /** @param {string} path */
  async function load(path) {
    const [body, tools] = [el("div", "reading-body"), el("span", "chips")];
    fill(middle, el("header", "", el("h1", "crumbs place", breadcrumbs(repository, path)), tools), body);
    /** @type {ReturnType<typeof reader> | undefined} */
    let file;
    await fillLater(body, "the file", async () => {
      const sort = await sortOf(repository, path);
      if (sort === "nothing") {
        const search = link(routeTo("search", repository, { q: fileName(path) }), "button", "Search for it");
        return emptyState("file", "This file is not here", "It may have moved, or the index may skip it.", search);
      }
      if (sort === "folder") {
        fill(tools, link(routeTo("repo", repository, { path }), "button quiet", icon("flow"), "How it fits together"));
        return folderListing(repository, path);
      }
      file = reader(repository, path, await api.file(repository, path));
      fill(
        tools,
        link(routeTo("code", repository, { path, outline: 1 }), "button quiet to-outline", icon("list"), "Outline"),
      );
      // A second try must be drawn too.
      queueMicrotask(() => file?.select({ start: 0, end: 0 }));
      return file.elements;
    });
    return file;
  }

  /** @param {string} path @param {URLSearchParams} query @param {boolean} isFile */
  function showSide(path, query, isFile) {
    const [name, at] = [query.get("name"), query.get("at") ?? ""];
    side.hidden = !isFile;
    side.classList.toggle("asked-for", !!name || query.has("outline"));
    const wanted = name ? `${name} ${at}` : path;
    if (wanted === beside || !isFile) return;
    beside = wanted;
    const leave = () => {
      const { start, end } = linesOf(currentRoute().query);
      location.assign(codeRoute(repository, open?.path ?? path, start, end));
      showSide(open?.path ?? path, new URLSearchParams(), true);
    };
    const close = el(
      "button",
      { class: name ? "tool" : "tool to-outline", "aria-label": "Close", onclick: leave },
      icon("close"),
    );
    const [heading, body] = [
      el("h2", { class: name ? "place name" : "label", tabindex: -1 }, name ?? "Outline"),
      el("div", "side-body"),
    ];
    side.ariaLabel = name ? `About ${name}` : "Outline";
    const hadFocus = side.contains(document.activeElement);
    fill(side, el("header", "", heading, close), body);
    if (name || hadFocus) heading.focus();
    fillLater(body, name ? "the name" : "the outline", () =>
      name ? symbolPanel(repository, name, at) : outlinePanel(repository, path),
    );
  }

  /** @param {Route} route */
  async function show({ query }) {
    const path = (query.get("path") ?? "").replace(/\/+$/, "");
    if (open?.path !== path) {
      const hadFocus = middle.contains(document.activeElement);
      open = { path, loaded: load(path) };
      if (hadFocus) view.closest("main")?.focus();
      setTitle(path ? `${fileName(path)} · ${repository}` : repository);
      tree.reveal(path);
    }
    const shown = open;
    const file = await shown.loaded;
    if (shown !== open) return;
    showSide(path, query, !!file);
    file?.select(linesOf(query));
  }
  followRoutes(signal, (route) => {
    const isOwn = route.view === "code" && route.key === repository;
    if (isOwn) show(route);
    return isOwn;
  });
  await show(first);
}
