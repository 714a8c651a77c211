// A conversation: its questions and answers, and the box for the next one.

/** @import {Query, Trace, Turn} from "./types.js" */
import { answer, isRecorded } from "./answer.js";
import * as api from "./api.js";
import { catalog, loadLists } from "./catalog.js";
import { composer, focusComposer } from "./composer.js";
import { announce, el, fill } from "./dom.js";
import { icon } from "./icons.js";
import { failure, loading, notice } from "./notices.js";
import { progress } from "./progress.js";
import { routeTo, setTitle } from "./routes.js";
import { markConversation } from "./sidebar.js";

/** @param {string} question @param {HTMLElement} body */
function turn(question, body) {
  return el(
    "article",
    "turn",
    el("h2", { class: question.length > 160 ? "question long" : "question", dir: "auto" }, question),
    body,
  );
}

/** Another turn of a linked answer's conversation, which is fetched when it is opened. @param {Turn} other */
function foldedTurn({ trace_id: id, question, confidence }) {
  const body = el("div");
  async function load() {
    fill(body, loading("the answer"));
    try {
      const trace = await api.trace(id);
      fill(body, answer(trace.reply, trace));
    } catch (error) {
      fill(body, failure("The answer could not be loaded", error, load));
    }
  }
  const summary = el(
    "summary",
    "",
    icon("chevron"),
    el("span", "name", question),
    el("span", "value muted", confidence.toFixed(2)),
  );
  const folded = el("details", "turn folded", summary, body);
  folded.addEventListener("toggle", load, { once: true });
  return folded;
}

/**
 * @param {HTMLElement} main @param {AbortSignal} signal Aborts when the view is left.
 * @param {Omit<Query, "question">} about
 */
function thread(main, signal, about) {
  const turns = el("div", "turns");
  let [sessionId, current] = [about.session_id, new AbortController()];
  const box = composer({
    repository: about.repo_name,
    preset: about.preset,
    onAsk: ask,
    onStop: () => current.abort(),
  });
  fill(
    main,
    el("div", "thread", el("h1", "unseen", `Questions about ${about.repo_name}`), turns, el("div", "dock", box.form)),
  );
  signal.addEventListener("abort", () => current.abort());

  /** @param {Query} query */
  async function ask(query) {
    const stages = catalog.presets?.find((preset) => preset.name === query.preset)?.stages ?? [];
    const steps = progress(stages.map((stage) => stage.name));
    const article = turn(query.question, steps.element);
    turns.querySelector(".unanswered")?.remove();
    turns.append(article);
    article.scrollIntoView();
    setTitle(query.question);
    box.setBusy(true);
    current = new AbortController();
    try {
      const reply = await api.ask({ ...query, session_id: sessionId }, current.signal, steps.report);
      if (signal.aborted) return;
      steps.element.replaceWith(answer(reply));
      announce(reply.found ? `Answered, with ${reply.confidence_label} confidence` : "Not found here");
      sessionId = reply.session_id;
      if (isRecorded(reply)) history.pushState(null, "", routeTo("answer", reply.trace_id));
      markConversation(sessionId);
      loadLists();
    } catch (error) {
      // The preset may be what went wrong, so a second try takes the one that is chosen by then.
      const retry = () => {
        focusComposer();
        ask({ ...query, preset: box.chosen().preset });
      };
      const title = api.statusOf(error) === 429 ? "The service is busy" : "The question was not answered";
      const shown = current.signal.aborted ? notice("info", "Stopped") : failure(title, error, retry);
      if (current.signal.aborted) shown.append(el("button", { class: "button", onclick: retry }, "Ask again"));
      steps.element.replaceWith(shown);
      article.classList.add("unanswered");
    } finally {
      box.setBusy(false);
    }
  }
  return { turns, ask };
}

/** @param {HTMLElement} main @param {AbortSignal} signal @param {Query} query */
export function startThread(main, signal, query) {
  thread(main, signal, query).ask(query);
  // On a touch screen this would bring up the keyboard over the answer.
  if (matchMedia("(pointer: coarse)").matches) main.focus();
  else focusComposer();
}

/** @param {HTMLElement} main @param {AbortSignal} signal @param {Trace} trace @param {Turn[]} all Its conversation. */
export function resumeThread(main, signal, trace, all) {
  const { session_id, trace_id, question, repositories, preset } = trace.reply;
  const { turns } = thread(main, signal, { session_id, repo_name: repositories[0], preset });
  const linked = turn(question, answer(trace.reply, trace));
  const place = all.findIndex((other) => other.trace_id === trace_id);
  fill(turns, place < 0 ? linked : all.map((other, at) => (at === place ? linked : foldedTurn(other))));
  if (place > 2) linked.scrollIntoView();
  setTitle(question);
  markConversation(session_id);
}
