// The box in which a question is written, with the choice of repositories and preset.

/** @import {Query} from "../service/types.js" */
import { el } from "../drawing/dom.js";
import { icon } from "../drawing/icons.js";
import { catalog, lastPreset } from "../service/catalog.js";
import { picker, select } from "./pickers.js";
import { draftOf } from "./questions.js";

/**
 * @param {object} options
 * @param {(query: Query) => void} options.onAsk
 * @param {() => string[]} options.repositories
 * @param {HTMLElement} [options.chooser] For choosing them.
 * @param {string} [options.label]
 * @param {string} [options.preset]
 * @param {{sessionId: () => string | undefined, onStop: () => void}} [options.conversation] For a follow-up.
 */
export function composer({
  onAsk,
  repositories,
  chooser,
  label = "Ask a question",
  preset: preferred = "",
  conversation,
}) {
  const draft = () => draftOf(conversation?.sessionId());
  const attributes = { rows: 1, "aria-label": label, placeholder: `${label}…`, dir: "auto", enterkeyhint: "send" };
  const question = el("textarea", attributes, draft().get());
  const preset = catalog.presets && select(catalog.presets, [preferred, lastPreset.get(), catalog.defaultPreset]);
  const send = el("button", { class: "button primary send", "aria-label": "Ask", title: "Ask (Enter)" }, icon("send"));
  const stop = el("button", { class: "button", type: "button", hidden: true }, "Stop");
  const controls = el("div", "controls", chooser, preset && picker("stages", "Preset", preset), stop, send);
  const form = el("form", chooser ? "composer" : "composer compact", question, controls);

  // It takes the place of the button that asks, so the second half of a double click lands on it.
  stop.onclick = (event) => event.detail < 2 && conversation?.onStop();
  question.oninput = () => draft().set(question.value);
  question.onkeydown = (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    form.requestSubmit();
  };
  preset?.addEventListener("change", () => lastPreset.set(preset.value));
  form.onsubmit = (event) => {
    event.preventDefault();
    const text = question.value.trim();
    if (!text || send.hidden) return question.focus();
    const [first, ...others] = repositories();
    onAsk({ question: text, repo_name: first, other_repo_names: others, preset: preset?.value || undefined });
  };

  let suggested = "";
  return {
    form,
    preset: () => preset?.value,
    /** Takes the place of an earlier suggestion, and goes after anything that was typed. @param {string} text */
    suggest(text) {
      const typed = question.value.replace(suggested, "").trim();
      question.value = typed ? `${typed}\n${text}` : text;
      suggested = text;
      draft().set(question.value);
      question.focus();
      if (typed) question.setSelectionRange(typed.length, question.value.length);
    },
    /** While a question runs, the box is free for the next, and a reload brings this one back. @param {string} text */
    begin(text) {
      if (question.value.trim() === text) question.value = "";
      draft().set(text);
      const hadFocus = document.activeElement === send;
      [send.hidden, stop.hidden] = [true, false];
      if (hadFocus) question.focus();
    },
    /** @param {string} [unanswered] Is put back, unless something else has been typed. */
    end(unanswered = "") {
      question.value ||= unanswered;
      draft().set(question.value);
      const hadFocus = document.activeElement === stop;
      [send.hidden, stop.hidden] = [false, true];
      if (hadFocus) question.focus();
    },
  };
}

/** Puts the cursor in the question box, or else in the view's own field. */
export function focusComposer() {
  const box = document.querySelector(".composer textarea") ?? document.querySelector("main input[type=search]");
  if (box instanceof HTMLElement) box.focus();
}
