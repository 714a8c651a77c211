// The list of repositories, with the means to add, refresh and remove them.

/** @import {Repository} from "../service/types.js" */
import { announce, el, fill, link, redraw } from "../drawing/dom.js";
import { shortHash } from "../drawing/format.js";
import { icon } from "../drawing/icons.js";
import { emptyState, failure } from "../drawing/notices.js";
import * as api from "../service/api.js";
import { catalog, loadLists, loadRepositories, watchCatalog } from "../service/catalog.js";
import { askRoute, routeTo, setTitle } from "../shell/routes.js";
import { addRepository } from "./add-repository.js";
import { freshness, languages, size, trouble } from "./facts.js";
import { follow, isBeingIndexed, jobList } from "./jobs.js";

/** @param {Repository} repository @returns {Promise<boolean>} */
function confirmRemoval({ name }) {
  const dialog = el("dialog", { class: "prompt", "aria-labelledby": "remove-title" });
  /** @param {string} classes @param {string} label */
  const choice = (classes, label) => el("button", { class: classes, onclick: () => dialog.close(label) }, label);
  const text = el(
    "p",
    "muted",
    "Its index is deleted, for everyone who uses this service. The repository itself is not touched.",
  );
  const buttons = el("div", "actions", choice("button", "Cancel"), choice("button danger", "Remove"));
  dialog.append(el("div", "", el("h2", { id: "remove-title" }, `Remove ${name}?`), text, buttons));
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(dialog.returnValue === "Remove");
    };
  });
}

/** @param {Repository} repository @param {HTMLElement} heading Takes the focus if the card goes. */
function card(repository, heading) {
  const { name, location, commit, files, vector_coverage: coverage, problem } = repository;
  const outcome = el("div", "problem");
  /** @param {"refresh" | "trash"} emblem @param {string} verb @param {() => Promise<void>} act */
  function action(emblem, verb, act) {
    let isUnderWay = false;
    /** @param {Event} event */
    async function onclick(event) {
      if (isUnderWay || (event instanceof MouseEvent && event.detail > 1)) return;
      isUnderWay = true;
      fill(outcome);
      await act().catch((error) => fill(outcome, failure(`${verb} failed`, error)));
      isUnderWay = false;
    }
    return el("button", { class: "tool", title: verb, "aria-label": `${verb} ${name}`, onclick }, icon(emblem));
  }
  const refresh = action("refresh", "Refresh", async () => {
    if (!isBeingIndexed(name)) follow(await api.refresh(name));
  });
  const remove = action("trash", "Remove", async () => {
    if (!(await confirmRemoval(repository))) return;
    await api.remove(name);
    announce(`${name} was removed`);
    heading.focus();
    await loadLists();
  });
  const vectors = coverage > 0 ? `vectors ${Math.floor(coverage * 100)}%` : "text search only";
  const warning = trouble(repository);
  const facts = [size(repository), vectors, !warning && freshness(repository)].filter(Boolean);
  const ask = el("a", { class: "button", href: askRoute([name]), "aria-label": `Ask about ${name}` }, "Ask");
  return el(
    "li",
    "repository",
    el(
      "header",
      "",
      el("h2", "", link(routeTo("repo", name), "", name)),
      catalog.canIndex && [refresh, remove],
      !problem && ask,
    ),
    el("p", "place muted", location, commit && ` @ ${shortHash(commit)}`),
    warning,
    files > 0 && [el("p", "", facts.join(" · ")), languages(repository)],
    outcome,
  );
}

/** @param {HTMLElement} main @param {AbortSignal} signal */
export function showRepositories(main, signal) {
  setTitle("Repositories");
  const [form, list, outcome] = [addRepository(), el("div"), el("div", "problem")];
  const [heading, adding] = [el("h1", { tabindex: -1 }, "Repositories"), el("div", "problem")];
  const header = el("header", "", heading, el("p", "muted", "What this service can answer questions about."));
  fill(main, el("div", "page", header, adding, jobList(signal), outcome, list));
  // A failure is kept in the catalog, and drawn from there.
  const reload = () => loadRepositories().catch(() => null);
  watchCatalog(() => {
    if (catalog.canIndex !== form.isConnected) fill(adding, catalog.canIndex && form);
    const advice = catalog.canIndex
      ? "Index one above. It can be asked within seconds."
      : "Ask whoever runs this service to add one.";
    const cards = catalog.repositories?.map((repository) => card(repository, heading)) ?? [];
    fill(outcome, catalog.trouble && failure("The list may be out of date", catalog.trouble, reload));
    redraw(list, cards.length > 0 ? el("ul", "stack", cards) : emptyState("repository", "No repositories yet", advice));
  }, signal);
  reload();
}
