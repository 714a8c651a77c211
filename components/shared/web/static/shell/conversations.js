// The list of past questions, which can be searched and goes back a page at a time.

/** @import {Conversation} from "../service/types.js" */
import { el, fill, redraw } from "../drawing/dom.js";
import { ago, count } from "../drawing/format.js";
import { failure } from "../drawing/notices.js";
import * as api from "../service/api.js";
import { catalog, watchCatalog } from "../service/catalog.js";
import { routeTo } from "./routes.js";

const TYPING_MS = 200;

/** @param {Conversation} conversation */
function entry({ session_id: id, question, repo_name: repository, turns, timestamp }) {
  const facts = [repository, turns > 1 && count(turns - 1, "follow-up"), ago(timestamp)].filter(Boolean).join(" · ");
  const attributes = { class: "entry past", href: routeTo("conversation", id), title: question.slice(0, 500) };
  const text = el("span", "name", question.replaceAll("`", ""));
  return el("li", "", el("a", attributes, text, el("small", "name muted", facts)));
}

/** @param {() => void} onDrawn */
export function pastQuestions(onDrawn) {
  const label = "Search past questions";
  const field = el("input", { type: "search", placeholder: label, "aria-label": label, maxlength: 200 });
  const [list, problem, none] = [el("ul"), el("div", "problem"), el("p", "muted")];
  const older = el("button", "more", "Show older");
  const rows = el("div", "history-rows", list, none, problem, older);
  const element = el("div", "history", el("h2", "label", "Past questions"), field, rows);
  /** @type {Conversation[]} */
  let shown = [];
  let [latestRequest, timer] = [0, 0];

  /** @param {Conversation[]} earlier @param {Conversation[]} page */
  function draw(earlier, page) {
    // A question that was asked meanwhile moves the pages along.
    shown = [...earlier, ...page.filter((each) => earlier.every((other) => other.session_id !== each.session_id))];
    redraw(list, shown.map(entry));
    fill(none, shown.length === 0 && (field.value ? "No question has that." : "None yet."));
    fill(problem);
    older.hidden = page.length < api.CONVERSATIONS_IN_PAGE;
    field.hidden = shown.length === 0 && !field.value;
    onDrawn();
  }
  /** @param {Conversation[]} earlier */
  async function load(earlier) {
    const request = ++latestRequest;
    try {
      const page = await api.conversations(field.value.trim(), earlier.length);
      if (request !== latestRequest) return;
      draw(earlier, page ?? []);
      if (earlier.length > 0) list.children[earlier.length]?.querySelector("a")?.focus();
    } catch (error) {
      fill(problem, failure("", error));
    }
  }
  older.onclick = () => load(shown);
  field.oninput = () => {
    clearTimeout(timer);
    timer = window.setTimeout(() => load([]), TYPING_MS);
  };

  let latest = "";
  watchCatalog(() => {
    element.hidden = !catalog.conversations;
    const now = JSON.stringify(catalog.conversations);
    if (now !== latest && !field.value) draw([], catalog.conversations ?? []);
    latest = now;
  });
  return element;
}
