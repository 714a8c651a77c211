// The first view: a question box, or the way to a first repository.

import { addRepository } from "./add-repository.js";
import { catalog, watchCatalog } from "./catalog.js";
import { composer, focusComposer } from "./composer.js";
import { el, fill } from "./dom.js";
import { count } from "./format.js";
import { jobList } from "./jobs.js";
import { emptyState } from "./notices.js";
import { startThread } from "./thread.js";

/** The kinds of question that Inquest tells apart, each with the words that start one. */
const OPENINGS = [
  ["Why is ", "The deciding commit"],
  ["How does ", "The code that does it"],
  ["Who calls ", "Callers and uses"],
  ["Which tests cover ", "The tests behind it"],
];

/** @param {string} title @param {string} text */
const hero = (title, text) => el("header", "hero", el("h1", "", title), el("p", "muted", text));

/** @param {HTMLElement} main @param {AbortSignal} signal */
function askView(main, signal) {
  const box = composer({ onAsk: (query) => startThread(main, signal, query) });
  const hint = el("dl", "hint muted");
  function describe() {
    const chosen = box.chosen();
    const repository = catalog.repositories?.find((each) => each.name === chosen.repository);
    const preset = catalog.presets?.find((each) => each.name === chosen.preset);
    fill(
      hint,
      repository && [
        el("dt", "", repository.name),
        el("dd", "", `${count(repository.files, "file")}, ${count(repository.lines, "line")}`),
      ],
      preset && [el("dt", "", preset.name), el("dd", "", preset.description)],
    );
  }
  box.form.addEventListener("change", describe);
  describe();
  const openings = OPENINGS.map(([words, finds]) =>
    el(
      "button",
      { class: "opening", onclick: () => box.write(words) },
      el("strong", "", `${words.trim()}…`),
      el("span", "muted", finds),
    ),
  );
  const promise = "Every citation is checked against the source, and “not found here” is an answer.";
  return el("div", "home", hero("What do you want to know?", promise), box.form, hint, el("div", "openings", openings));
}

/** @param {AbortSignal} signal */
function welcome(signal) {
  if (!catalog.canIndex) {
    const text = "Your token can ask but not index. Ask whoever runs this service to add a repository.";
    return el("div", "home", emptyState("repository", "Nothing to ask about yet", text));
  }
  const text = "Inquest reads its code and its history, then answers questions with citations that it has checked.";
  return el("div", "home", hero("Start with a repository", text), addRepository(), jobList(signal));
}

/** @param {HTMLElement} main @param {AbortSignal} signal */
export function showHome(main, signal) {
  /** @type {boolean | undefined} */
  let wasReady;
  watchCatalog(() => {
    const ready = catalog.repositories?.some((repository) => !repository.problem) ?? true;
    // Once there is a question box, what is typed in it must not be lost.
    if (wasReady || ready === wasReady) return;
    wasReady = ready;
    fill(main, ready ? askView(main, signal) : welcome(signal));
    if (ready) focusComposer();
    else main.querySelector("input")?.focus();
  }, signal);
}
