// A conversation: its questions and answers, and the box for the next one.

/** @import {Route} from "../shell/routes.js" */
/** @import {Origin} from "../answer/source.js" */
/** @import {Query, Reply, Trace, Turn} from "../service/types.js" */
import { answer, isRecorded } from "../answer/answer.js";
import { isAnother } from "../answer/passage.js";
import { closeSource, hideSource, showSource } from "../answer/source.js";
import { announce, el, fill } from "../drawing/dom.js";
import { count } from "../drawing/format.js";
import { icon } from "../drawing/icons.js";
import { withCode } from "../drawing/markdown.js";
import { failure, fillLater, notice } from "../drawing/notices.js";
import * as api from "../service/api.js";
import { catalog, isKnown, loadLists, repositoryCalled } from "../service/catalog.js";
import { currentRoute, followRoutes, routeTo, setTitle } from "../shell/routes.js";
import { markConversation } from "../shell/sidebar.js";
import { composer, focusComposer } from "./composer.js";
import { progress } from "./progress.js";
import { draftOf } from "./questions.js";

/** A question with more lines or characters than this is folded. */
const [MOST_LINES, MOST_CHARACTERS] = [5, 400];

/** @param {string} question @param {HTMLElement} body */
function turn(question, body) {
  const lines = question.split("\n").length;
  const isLong = question.length > 160 || lines > 2;
  const text = isLong ? question : withCode(question);
  const heading = el("h2", { class: isLong ? "question long" : "question", dir: "auto" }, text);
  if (lines <= MOST_LINES && question.length <= MOST_CHARACTERS) return el("article", "turn", heading, body);
  const showAll = lines > MOST_LINES ? `Show all ${count(lines, "line")}` : "Show all";
  const toggle = el("button", "unfold onward");
  toggle.onclick = () => fold(!heading.classList.contains("clipped"));
  /** @param {boolean} isFolded */
  function fold(isFolded) {
    heading.classList.toggle("clipped", isFolded);
    toggle.ariaExpanded = `${!isFolded}`;
    fill(toggle, isFolded ? showAll : "Show less");
  }
  fold(true);
  return el("article", "turn", heading, toggle, body);
}

/**
 * @param {HTMLElement} main @param {AbortSignal} signal Aborts when the view is left.
 * @param {string[]} repositories @param {string} [preset] @param {string} [sessionId]
 */
function thread(main, signal, repositories, preset, sessionId) {
  const turns = el("div", "turns");
  /** The answers that are drawn, by their traces' ids. @type {Map<string, Origin>} */
  const answers = new Map();
  let current = new AbortController();
  const box = composer({
    label: "Ask a follow-up",
    repositories: () => repositories,
    preset,
    onAsk: ask,
    conversation: { sessionId: () => sessionId, onStop: () => current.abort() },
  });
  const dock = el("div", "dock", box.form);
  fill(main, el("div", "thread", el("h1", "unseen", `Questions about ${repositories.join(", ")}`), turns, dock));
  signal.addEventListener("abort", () => current.abort());

  /** @param {Route} route */
  function follow({ view, key, query }) {
    const origin = view === "answer" && answers.get(key);
    if (!origin) return false;
    const claim = origin.reply.claims.find((each) => `${each.number}` === query.get("cite"));
    if (claim) showSource(origin, claim);
    else hideSource();
    return true;
  }
  followRoutes(signal, follow);

  /** @param {Reply} reply @param {Trace} [trace] */
  async function draw(reply, trace) {
    const origin = await answer(reply, trace);
    answers.set(reply.trace_id, origin);
    return origin.article;
  }

  /** @param {Reply} reply */
  function record(reply) {
    draftOf(sessionId).set("");
    const address = routeTo("answer", reply.trace_id);
    if (isRecorded(reply)) history[sessionId ? "pushState" : "replaceState"](null, "", address);
    sessionId = reply.session_id;
    announce(reply.found ? `Answered, with ${reply.confidence_label} confidence` : "Not found here");
    markConversation(sessionId);
    loadLists();
  }

  /** @param {Query} query */
  async function ask(query) {
    current.abort();
    const own = (current = new AbortController());
    // The preset may be what went wrong, so a second try takes the one that is chosen by then.
    const retry = () => {
      focusComposer();
      ask({ ...query, preset: box.preset() });
    };
    const stages = catalog.presets?.find((each) => each.name === query.preset)?.stages ?? [];
    const steps = progress(
      stages.map((stage) => stage.name),
      retry,
    );
    const article = turn(query.question, steps.element);
    closeSource();
    turns.querySelector(".unanswered")?.remove();
    article.classList.add("unanswered");
    turns.append(article);
    article.scrollIntoView();
    setTitle(query.question);
    box.begin(query.question);
    try {
      const reply = await api.ask({ ...query, session_id: sessionId }, own.signal, steps.report);
      const drawn = await draw(reply);
      if (signal.aborted || own !== current) return;
      steps.element.replaceWith(drawn);
      article.classList.remove("unanswered");
      record(reply);
      box.end();
    } catch (error) {
      if (signal.aborted || own !== current) return;
      const title = api.statusOf(error) === 429 ? "The service is busy" : "The question was not answered";
      const shown = own.signal.aborted ? notice("info", "Stopped") : failure(title, error, retry);
      if (own.signal.aborted) shown.append(el("button", { class: "button", onclick: retry }, "Ask again"));
      steps.element.replaceWith(shown);
      box.end(query.question);
    }
  }
  return { turns, dock, ask, draw, follow };
}

/** @param {HTMLElement} main @param {AbortSignal} signal @param {Query} query */
export function startThread(main, signal, query) {
  thread(main, signal, [query.repo_name, ...query.other_repo_names], query.preset).ask(query);
  // On a touch screen this would bring up the keyboard over the answer.
  if (matchMedia("(pointer: coarse)").matches) main.focus();
  else focusComposer();
}

/**
 * Another turn of a linked answer's conversation, which is fetched when it is opened.
 * @param {Turn} other @param {(reply: Reply, trace: Trace) => Promise<HTMLElement>} draw
 */
function foldedTurn({ trace_id: id, question, confidence }, draw) {
  const body = el("div");
  const load = () => api.trace(id).then((trace) => draw(trace.reply, trace));
  const figure = el("span", "value muted", confidence.toFixed(2));
  const summary = el("summary", "", icon("chevron"), el("span", "name", question), figure);
  const folded = el("details", "turn folded", summary, body);
  folded.addEventListener("toggle", () => fillLater(body, "the answer", load), { once: true });
  return folded;
}

/** @param {HTMLElement} main @param {AbortSignal} signal @param {Trace} trace @param {Turn[]} all Its conversation. */
export async function resumeThread(main, signal, trace, all) {
  const { reply } = trace;
  const { turns, dock, draw, follow } = thread(main, signal, reply.repositories, reply.preset, reply.session_id);
  const gone = reply.repositories.find((name) => !isKnown(name) || isAnother(reply, name, repositoryCalled(name)?.id));
  if (gone)
    fill(
      dock,
      notice(
        "info",
        "",
        el("p", "", `The ${gone} that was asked is no longer here, so this conversation cannot go on.`),
      ),
    );
  const linked = turn(reply.question, await draw(reply, trace));
  if (signal.aborted) return;
  const place = all.findIndex((other) => other.trace_id === reply.trace_id);
  fill(turns, place < 0 ? linked : all.map((other, at) => (at === place ? linked : foldedTurn(other, draw))));
  if (place > 2) linked.scrollIntoView();
  setTitle(reply.question);
  markConversation(reply.session_id);
  follow(currentRoute());
}
