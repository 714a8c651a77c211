// Lays out the page, and shows the view that the address names.

import * as api from "./api.js";
import { catalog, lastRepository, loadCatalog, loadLists } from "./catalog.js";
import { focusComposer } from "./composer.js";
import { el, fill } from "./dom.js";
import { showHome } from "./home.js";
import { emptyState, failure, loading } from "./notices.js";
import { showRepositories } from "./repositories.js";
import { currentRoute, HOME, REPOSITORIES, routeTo, setTitle } from "./routes.js";
import { markLink, navigation } from "./sidebar.js";
import { closeSource, sourcePane } from "./source.js";
import { resumeThread } from "./thread.js";

const main = el("main", { tabindex: -1 });
let visit = new AbortController();
let loaded = false;

/** @param {string} title @param {string} text */
function showMissing(title, text) {
  fill(
    main,
    el("div", "home", emptyState("search", title, text, el("a", { class: "button", href: HOME }, "Ask a question"))),
  );
}

const showGone = () =>
  showMissing("This answer is not here", "The link may be incomplete, or the answer may no longer be kept.");

/** @param {string} id @param {AbortSignal} signal */
async function showAnswer(id, signal) {
  const trace = await api.trace(id);
  // The answer is worth showing even if the rest of its conversation cannot be had.
  const turns = await api.turns(trace.reply.session_id).catch(() => null);
  if (!signal.aborted) resumeThread(main, signal, trace, turns ?? []);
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
  const { view, key } = currentRoute();
  if (view === "answer") return showAnswer(key, signal);
  if (view === "conversation") return showConversation(key, signal);
  if (view === "repositories" && catalog.repositories) {
    markLink(REPOSITORIES);
    return showRepositories(main, signal);
  }
  if (view !== "" && view !== "ask") return showMissing("There is no such page", "Check the address.");
  if (key) lastRepository.set(key);
  showHome(main, signal);
}

async function navigate() {
  visit.abort();
  const { signal } = (visit = new AbortController());
  closeSource();
  setTitle();
  markLink("");
  fill(main, el("div", "page", loading("the page")));
  main.focus();
  try {
    // Others use the service too, so a new question starts from fresh lists.
    if (!loaded) await loadCatalog();
    else if (currentRoute().view === "") await loadLists();
    loaded = true;
    if (!signal.aborted) await showView(signal);
  } catch (error) {
    if (signal.aborted) return;
    if ([404, 422].includes(api.statusOf(error))) showGone();
    else fill(main, el("div", "page", failure("This could not be loaded", error, navigate)));
  }
}

addEventListener("hashchange", navigate);
// A question has no address until it is answered, so a link to the current address must still lead somewhere.
addEventListener("click", (event) => {
  const link = event.target instanceof Element && event.target.closest("a");
  if (link && link.href === location.href && !event.ctrlKey && !event.metaKey) navigate();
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
