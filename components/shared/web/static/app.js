// Lays out the page, and shows the view that the address names.

import { hideSource, sourcePane } from "./answer/source.js";
import { focusComposer } from "./ask/composer.js";
import { showHome } from "./ask/home.js";
import { handleQuestions } from "./ask/questions.js";
import { resumeThread, startThread } from "./ask/thread.js";
import { el, fill } from "./drawing/dom.js";
import { emptyState, failure, loading } from "./drawing/notices.js";
import { showCode } from "./explore/code.js";
import { showCommit } from "./explore/commit.js";
import { showFrontPage } from "./explore/front-page.js";
import { showReview } from "./explore/review.js";
import { showSearch } from "./explore/search.js";
import { workspace } from "./explore/workspace.js";
import { showRepositories } from "./repositories/repositories.js";
import * as api from "./service/api.js";
import { catalog, isKnown, loadCatalog, loadLists, loadRepositories } from "./service/catalog.js";
import { askRoute, currentRoute, HOME, isFollowedInPlace, REPOSITORIES, routeTo, setTitle } from "./shell/routes.js";
import { markLink, navigation } from "./shell/sidebar.js";

/** The views of one repository. */
const EXPLORING = new Map([
  ["repo", showFrontPage],
  ["code", showCode],
  ["search", showSearch],
  ["commit", showCommit],
  ["review", showReview],
]);

const main = el("main", { tabindex: -1 });
let visit = new AbortController();
let loaded = false;

/** @param {string} title @param {string} text */
function showMissing(title, text) {
  const action = el("a", { class: "button", href: HOME }, "Ask a question");
  fill(main, el("div", "home", emptyState("search", title, text, action)));
}

const showGone = () =>
  showMissing("This answer is not here", "The link may be incomplete, or the answer may no longer be kept.");

/** @param {string} id @param {AbortSignal} signal */
async function showAnswer(id, signal) {
  const trace = await api.trace(id);
  // The answer is worth showing even if the rest of its conversation cannot be had.
  const turns = await api.turns(trace.reply.session_id).catch(() => null);
  if (!signal.aborted) await resumeThread(main, signal, trace, turns ?? []);
}

/** @param {string} sessionId @param {AbortSignal} signal */
async function showConversation(sessionId, signal) {
  const last = (await api.turns(sessionId))?.at(-1);
  if (signal.aborted) return;
  if (last) location.replace(routeTo("answer", last.trace_id));
  else showGone();
}

/** @param {AbortSignal} signal */
async function showView(signal) {
  const route = currentRoute();
  const { view, key, query } = route;
  if (view === "answer") return showAnswer(key, signal);
  if (view === "conversation") return showConversation(key, signal);
  if (view === "") return showHome(main, signal, []);
  const explore = EXPLORING.get(view);
  if (!explore && view !== "ask" && view !== "repositories")
    return showMissing("There is no such page", "Check the address.");

  const names = view === "repositories" ? [] : [key, ...query.getAll("with")];
  // It may have been added or removed since the list was read.
  if (view === "ask" || catalog.trouble || !names.every(isKnown)) await loadRepositories();
  if (signal.aborted) return;
  const missing = names.find((name) => !isKnown(name));
  if (missing !== undefined)
    return showMissing(`${missing || "That repository"} is not here`, "It may have been removed or renamed.");
  if (explore) return explore(workspace(main, route), signal, route);
  if (view === "ask") return showHome(main, signal, names);
  if (!catalog.repositories) return showMissing("There is no such page", "This service lists no repositories.");
  markLink(REPOSITORIES);
  showRepositories(main, signal);
}

/** Ends what the last view was doing. */
function leave() {
  visit.abort();
  visit = new AbortController();
  hideSource();
  setTitle();
  markLink("");
  return visit.signal;
}

async function navigate() {
  const signal = leave();
  const scrolled = history.state?.scrolled ?? 0;
  fill(main, el("div", "page", loading("the page")));
  main.focus();
  try {
    // Others use the service too, so a new question starts from fresh lists.
    if (!loaded) await loadCatalog();
    else if (currentRoute().view === "") await loadLists();
    loaded = true;
    if (!signal.aborted) await showView(signal);
    if (!signal.aborted && scrolled) main.scrollTop = scrolled;
  } catch (error) {
    if (signal.aborted) return;
    if (currentRoute().view === "answer" && [404, 422].includes(api.statusOf(error))) showGone();
    else fill(main, el("div", "page", failure("This could not be loaded", error, navigate)));
  }
}

handleQuestions((query) => {
  // A reload before the answer comes leads to a box with the same repositories, and the same text.
  const address = askRoute([query.repo_name, ...query.other_repo_names]);
  if (location.hash !== address) history.pushState(null, "", address);
  startThread(main, leave(), query);
});
addEventListener("hashchange", () => isFollowedInPlace() || navigate());
addEventListener("click", (event) => {
  const link = event.target instanceof Element && event.target.closest("a");
  if (!link || event.ctrlKey || event.metaKey) return;
  history.replaceState({ ...history.state, scrolled: main.scrollTop }, "");
  // A link to the current address must still lead somewhere.
  if (link.href === location.href && !isFollowedInPlace()) navigate();
});
addEventListener("keydown", (event) => {
  const typing = event.target instanceof Element && event.target.matches("input, textarea, select");
  if (event.key !== "/" || typing || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  focusComposer();
});

const skip = el("button", { class: "button skip", onclick: () => main.focus() }, "Skip to the content");
document.body.append(el("div", "shell", skip, navigation(), main, sourcePane));
navigate();
