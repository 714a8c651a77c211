// The list of repositories, with the means to add, refresh and remove them.

/** @import {Repository} from "./types.js" */
import { addRepository } from "./add-repository.js";
import * as api from "./api.js";
import { catalog, loadLists, loadRepositories, watchCatalog } from "./catalog.js";
import { announce, el, fill, segment } from "./dom.js";
import { count, sentence, shortHash } from "./format.js";
import { icon } from "./icons.js";
import { follow, jobList } from "./jobs.js";
import { withCode } from "./markdown.js";
import { emptyState, failure, notice } from "./notices.js";
import { routeTo, setTitle } from "./routes.js";

const MOST_LANGUAGES = 4;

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

/** @param {Repository} repository */
function languages({ languages: all, files }) {
  const shares = all
    .toSorted((a, b) => b[1] - a[1])
    .slice(0, MOST_LANGUAGES)
    .map(([name, amount]) => ({ name, share: amount / files }));
  const before = (/** @type {number} */ place) => shares.slice(0, place).reduce((sum, each) => sum + each.share, 0);
  const legend = shares.map(({ name, share }, place) =>
    el("li", `hue-${place}`, `${name} ${Math.round(share * 100) || "<1"}%`),
  );
  const bar = el(
    "span",
    "track",
    shares.map(({ share }, place) => segment(`hue-${place}`, before(place), share)),
  );
  return shares.length > 0 && el("div", "languages", bar, el("ul", "muted", legend));
}

/** @param {Repository} repository */
function card(repository) {
  const { name, location, commit, files, lines, chunks, vector_coverage: coverage, problem } = repository;
  const outcome = el("div", "problem");
  /** @param {"refresh" | "trash"} emblem @param {string} verb @param {() => Promise<void>} act */
  function action(emblem, verb, act) {
    const onclick = () => {
      fill(outcome);
      act().catch((error) => fill(outcome, failure(`${verb} failed`, error)));
    };
    return el("button", { class: "tool", title: verb, "aria-label": `${verb} ${name}`, onclick }, icon(emblem));
  }
  const refresh = action("refresh", "Refresh", async () => void follow(await api.refresh(name)));
  const remove = action("trash", "Remove", async () => {
    if (!(await confirmRemoval(repository))) return;
    await api.remove(name);
    announce(`${name} was removed`);
    await loadLists();
  });
  const vectors = coverage > 0 ? `vectors ${Math.floor(coverage * 100)}%` : "text search only";
  const facts = [count(files, "file"), count(lines, "line"), count(chunks, "chunk"), vectors];
  return el(
    "li",
    "repository",
    el(
      "header",
      "",
      el("h2", "", name),
      catalog.canIndex && [refresh, remove],
      !problem && el("a", { class: "button", href: routeTo("ask", name), "aria-label": `Ask about ${name}` }, "Ask"),
    ),
    el("p", "place muted", location, commit && ` @ ${shortHash(commit)}`),
    problem && notice("warn", "", el("p", "", withCode(sentence(problem)))),
    files > 0 && [el("p", "", facts.join(" · ")), languages(repository)],
    outcome,
  );
}

/** @param {HTMLElement} main @param {AbortSignal} signal */
export function showRepositories(main, signal) {
  setTitle("Repositories");
  const [list, outcome] = [el("div"), el("div", "problem")];
  const header = el(
    "header",
    "",
    el("h1", "", "Repositories"),
    el("p", "muted", "What this service can answer questions about."),
  );
  fill(main, el("div", "page", header, catalog.canIndex && [addRepository(), jobList(signal)], outcome, list));
  watchCatalog(() => {
    const advice = catalog.canIndex
      ? "Index one above. It can be asked within seconds."
      : "Ask whoever runs this service to add one.";
    const cards = catalog.repositories?.map(card) ?? [];
    fill(list, cards.length > 0 ? el("ul", "stack", cards) : emptyState("repository", "No repositories yet", advice));
  }, signal);
  function reload() {
    fill(outcome);
    loadRepositories().catch((error) => fill(outcome, failure("The list may be out of date", error, reload)));
  }
  reload();
}
