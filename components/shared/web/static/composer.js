// The box in which a question is written, with the choice of repository and preset.

/** @import {Query} from "./types.js" */
import { catalog, lastPreset, lastRepository } from "./catalog.js";
import { el } from "./dom.js";
import { icon } from "./icons.js";

/** @param {{name: string, problem: string | null}[]} choices @param {string[]} preferred The first that can be used is chosen. */
function select(choices, preferred) {
  const usable = choices.filter((choice) => !choice.problem).map((choice) => choice.name);
  const chosen = [...preferred, ...usable].find((name) => usable.includes(name));
  const options = choices.map(({ name, problem }) =>
    el(
      "option",
      { value: name, selected: name === chosen, disabled: !!problem, title: problem },
      problem ? `${name} (unavailable)` : name,
    ),
  );
  return el("select", "", options);
}

/** @param {import("./icons.js").IconName} emblem @param {string} label @param {HTMLElement} control */
function picker(emblem, label, control) {
  control.setAttribute("aria-label", label);
  return el(
    "label",
    { class: "picker", title: label },
    icon(emblem),
    control,
    control instanceof HTMLSelectElement && icon("chevron"),
  );
}

/**
 * @param {object} options
 * @param {(query: Query) => void} options.onAsk
 * @param {string} [options.repository] For a follow-up, which stays with its conversation's repository.
 * @param {string} [options.preset]
 * @param {() => void} [options.onStop]
 */
export function composer({ onAsk, onStop, repository: fixed, preset: preferred = "" }) {
  const label = fixed ? "Ask a follow-up" : "Ask a question";
  const question = el("textarea", {
    rows: fixed ? 1 : 2,
    "aria-label": label,
    placeholder: `${label}…`,
    dir: "auto",
    enterkeyhint: "send",
  });
  const repository = catalog.repositories
    ? select(catalog.repositories, [lastRepository.get()])
    : el("input", { value: lastRepository.get(), placeholder: "Repository", required: true, autocapitalize: "off" });
  const preset = catalog.presets && select(catalog.presets, [preferred, lastPreset.get(), catalog.defaultPreset]);
  const send = el("button", { class: "button primary send", "aria-label": "Ask", title: "Ask (Enter)" }, icon("send"));
  const stop = el("button", { class: "button", type: "button", hidden: true, onclick: () => onStop?.() }, "Stop");
  const pickers = [
    !fixed && picker("repository", "Repository", repository),
    preset && picker("stages", "Preset", preset),
  ];
  const form = el(
    "form",
    fixed ? "composer compact" : "composer",
    question,
    el("div", "controls", pickers, stop, send),
  );

  /** @param {string} text */
  function write(text) {
    question.value = text;
    question.focus();
  }
  question.onkeydown = (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    form.requestSubmit();
  };
  repository.addEventListener("change", () => lastRepository.set(repository.value.trim()));
  preset?.addEventListener("change", () => lastPreset.set(preset.value));
  form.onsubmit = (event) => {
    event.preventDefault();
    const text = question.value.trim();
    if (!text || send.hidden) return question.focus();
    question.value = "";
    onAsk({ question: text, repo_name: fixed ?? repository.value.trim(), preset: preset?.value || undefined });
  };

  return {
    form,
    write,
    chosen: () => ({ repository: repository.value, preset: preset?.value }),
    /** @param {boolean} busy */
    setBusy(busy) {
      const hadFocus = document.activeElement === (busy ? send : stop);
      [send.hidden, stop.hidden] = [busy, !busy];
      if (hadFocus) question.focus();
    },
  };
}

/** Puts the cursor in the question box, if there is one. */
export function focusComposer() {
  const box = document.querySelector(".composer textarea");
  if (box instanceof HTMLElement) box.focus();
}
