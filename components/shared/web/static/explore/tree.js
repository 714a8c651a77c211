// A repository's files: as a tree that opens a folder at a time, and as the list of one folder.

/** @import {TreeEntry} from "../service/types.js" */
import { el, fill, link } from "../drawing/dom.js";
import { count, figure, fileName } from "../drawing/format.js";
import { icon } from "../drawing/icons.js";
import { failure } from "../drawing/notices.js";
import * as api from "../service/api.js";
import { codeRoute } from "../shell/routes.js";

const TYPING_MS = 120;

/**
 * The entries of a folder or a search, a page at a time.
 * @param {string} repository @param {{path?: string, matching?: string}} wanted @param {(entry: TreeEntry) => Element} draw
 */
async function entries(repository, wanted, draw) {
  const [list, more] = [el("ul"), el("button", "more")];
  async function load() {
    const folder = await api.tree(repository, { ...wanted, offset: list.children.length });
    list.append(...folder.entries.map((entry) => el("li", "", draw(entry))));
    fill(more, `Show more of ${figure(folder.total)}`);
    more.hidden = list.children.length >= folder.total;
  }
  more.onclick = () => load().catch((error) => more.before(failure("", error)));
  await load();
  return list.children.length > 0 ? [list, more] : [el("p", "aside muted", "No file matches.")];
}

/** @param {string} repository @param {string} path */
export async function folderListing(repository, path) {
  /** @param {TreeEntry} entry */
  const draw = ({ path: own, is_folder: isFolder, files }) =>
    link(
      codeRoute(repository, own),
      "with-icon",
      icon(isFolder ? "folder" : "file"),
      el("span", "name", fileName(own)),
      isFolder && el("small", "value muted", count(files, "file")),
    );
  return el("div", "folder", await entries(repository, { path }, draw));
}

/** @param {string} repository */
export function fileTree(repository) {
  const field = el("input", { type: "search", placeholder: "Go to file", "aria-label": "Go to file" });
  const [root, found] = [el("div", "branches"), el("div", { class: "branches", hidden: true })];
  /** For each folder that is drawn, what opens it. @type {Map<string, () => Promise<void>>} */
  const openers = new Map();

  /** @param {HTMLElement} into @param {{path?: string, matching?: string}} wanted */
  const load = (into, wanted) =>
    entries(repository, wanted, branch).then(
      (drawn) => fill(into, drawn),
      (error) => fill(into, failure("", error)),
    );

  /** @param {TreeEntry} entry @returns {Element} */
  function branch({ path, is_folder: isFolder }) {
    const name = el("span", "name", fileName(path));
    const attributes = { href: codeRoute(repository, path), title: path, "data-path": path };
    if (!isFolder) return el("a", attributes, icon("file"), name, field.value && el("small", "name muted", path));
    const inside = el("div");
    const details = el("details", "", el("summary", { "data-path": path }, icon("chevron"), name), inside);
    /** @type {Promise<void> | undefined} */
    let loaded;
    details.ontoggle = () => (loaded ??= load(inside, { path }));
    openers.set(path, () => {
      details.open = true;
      return (loaded ??= load(inside, { path }));
    });
    return details;
  }

  let timer = 0;
  async function search() {
    const [matching, results] = [field.value.trim(), el("div")];
    if (matching) await load(results, { matching });
    if (matching !== field.value.trim()) return;
    fill(found, results);
    [root.hidden, found.hidden] = [!!matching, !matching];
  }
  field.oninput = () => {
    clearTimeout(timer);
    timer = window.setTimeout(search, TYPING_MS);
  };
  field.onkeydown = (event) => event.key !== "Enter" || search().then(() => found.querySelector("a")?.click());

  const ready = load(root, { path: "" });
  return {
    element: el("nav", { class: "tree", "aria-label": "Files" }, field, root, found),
    /** Opens the folders on the way to a path, and marks it. @param {string} path */
    async reveal(path) {
      await ready;
      const names = path.split("/");
      for (const place of names.keys()) await openers.get(names.slice(0, place + 1).join("/"))?.();
      for (const each of root.querySelectorAll("[data-path]"))
        each.ariaCurrent = each.getAttribute("data-path") === path ? "page" : null;
      root.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
    },
  };
}
