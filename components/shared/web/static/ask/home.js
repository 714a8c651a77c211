// The first view: a question box with the way into each repository, or the way to a first one.

/** @import {Repository} from "../service/types.js" */
import { el, fill, link, redraw, section } from "../drawing/dom.js";
import { icon } from "../drawing/icons.js";
import { emptyState, failure } from "../drawing/notices.js";
import { addRepository } from "../repositories/add-repository.js";
import { languages, size, trouble } from "../repositories/facts.js";
import { jobList } from "../repositories/jobs.js";
import * as api from "../service/api.js";
import { catalog, loadRepositories, repositoryCalled, watchCatalog } from "../service/catalog.js";
import { routeTo } from "../shell/routes.js";
import { composer, focusComposer } from "./composer.js";
import { repositoryChooser } from "./pickers.js";
import { startConversation } from "./questions.js";
import { starterCards } from "./starters.js";

const MOST_TILES = 12;

/** @param {string} title @param {string} text */
const hero = (title, text) => el("header", "hero", el("h1", "", title), el("p", "muted", text));

/** @param {string[]} named @param {AbortSignal} signal */
function asking(named, signal) {
  const { element: chooser, chosen } = repositoryChooser(named, signal);
  const box = composer({ onAsk: startConversation, repositories: chosen, chooser });
  const [hint, warnings, starters] = [el("p", "hint muted"), el("div", "stack problem"), el("div", "starter-room")];
  let suggestedFor = "";
  async function describe() {
    const repositories = chosen().flatMap((name) => repositoryCalled(name) ?? []);
    fill(hint, catalog.presets?.find((preset) => preset.name === box.preset())?.description);
    fill(warnings, repositories.map(trouble));
    const name = repositories.at(0)?.name;
    if (!name || name === suggestedFor) return;
    suggestedFor = name;
    fill(starters);
    // The box works without them.
    const page = await api.frontPage(name, "").catch(() => null);
    if (page && name === suggestedFor) fill(starters, starterCards(page.starters, box.suggest));
  }
  box.form.addEventListener("change", describe);
  watchCatalog(describe, signal);
  const promise = "Every citation is checked against the source, and “not found here” is an answer.";
  return [hero("What do you want to know?", promise), box.form, hint, warnings, starters];
}

/** @param {Repository} repository */
function tile(repository) {
  const title = el("span", "tile-title", icon("repository"), el("strong", "name", repository.name), icon("chevron"));
  const facts = el("small", "muted", repository.problem ? "Cannot be asked" : size(repository));
  return link(routeTo("repo", repository.name), "tile", title, facts, languages(repository));
}

function welcome() {
  if (!catalog.canIndex) {
    const text = "Your token can ask but not index. Ask whoever runs this service to add a repository.";
    return emptyState("repository", "Nothing to ask about yet", text);
  }
  const text = "Inquest reads its code and its history, then answers questions with citations that it has checked.";
  return hero("Start with a repository", text);
}

/** @param {HTMLElement} main @param {AbortSignal} signal @param {string[]} named The repositories to ask. */
export function showHome(main, signal, named) {
  const [top, adding, problem, tiles] = [el("div", "stack"), el("div", "problem"), el("div", "problem"), el("div")];
  const form = addRepository();
  const place = form.querySelector("input");
  fill(main, el("div", "home", problem, top, adding, jobList(signal), tiles));
  let hasBox = false;
  const reload = () =>
    loadRepositories().then(
      () => showHome(main, signal, named),
      () => null,
    );
  watchCatalog(() => {
    if (!top.isConnected) return;
    const repositories = catalog.repositories ?? [];
    fill(problem, catalog.trouble && failure("The repositories could not be listed", catalog.trouble, reload));
    const drawn = repositories.slice(0, MOST_TILES).map(tile);
    redraw(tiles, drawn.length > 0 && section("Or look around first", el("div", "tiles", drawn)));
    // Once there is a question box, what is typed in it must not be lost.
    if (hasBox) return;
    hasBox = catalog.repositories?.some((repository) => !repository.problem) ?? true;
    fill(top, hasBox ? asking(named, signal) : welcome());
    const isTyping = form.dataset.typing !== undefined;
    const needsForm = catalog.canIndex && (!hasBox || isTyping);
    if (needsForm !== form.isConnected) fill(adding, needsForm && form);
    if (needsForm) place?.focus();
    else focusComposer();
  }, signal);
}
