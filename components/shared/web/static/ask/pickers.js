// The choices beside a question: its preset, and one repository or several.

import { el, fill } from "../drawing/dom.js";
import { icon } from "../drawing/icons.js";
import { catalog, isKnown, lastRepository, watchCatalog } from "../service/catalog.js";

/** @typedef {{name: string, problem: string | null}} Choice */

/** As many as the server takes. */
const MOST_REPOSITORIES = 10;

/** @param {Choice[]} choices @param {string[]} preferred The first that can be used is chosen. */
function options(choices, preferred) {
  const usable = choices.filter((choice) => !choice.problem).map((choice) => choice.name);
  const chosen = [...preferred, ...usable].find((name) => usable.includes(name));
  return choices.map(({ name, problem }) =>
    el(
      "option",
      { value: name, selected: name === chosen, disabled: !!problem, title: problem },
      problem ? `${name} (unavailable)` : name,
    ),
  );
}

/** @param {Choice[]} choices @param {string[]} preferred */
export const select = (choices, preferred) => el("select", "", options(choices, preferred));

/** @param {import("../drawing/icons.js").IconName} emblem @param {string} label @param {HTMLElement} control */
export function picker(emblem, label, control) {
  control.setAttribute("aria-label", label);
  const arrow = control instanceof HTMLSelectElement && icon("chevron");
  return el("label", { class: "picker", title: label }, icon(emblem), control, arrow);
}

/** It follows the list as repositories come and go. @param {string[]} named @param {AbortSignal} signal */
export function repositoryChooser([first = lastRepository.get(), ...rest], signal) {
  const field = { value: first, placeholder: "Repository", required: true, autocapitalize: "off" };
  const main = catalog.repositories ? el("select") : el("input", field);
  const [chips, adder] = [el("span", "chips"), el("select")];
  const more = picker("plus", "Also ask another repository", adder);
  more.classList.add("adder");
  let others = rest;

  /** @param {string} name */
  function chip(name) {
    const onclick = () => {
      others = others.filter((other) => other !== name);
      draw();
      adder.focus();
    };
    return el(
      "button",
      { class: "chip", type: "button", "aria-label": `Leave out ${name}`, onclick },
      name,
      icon("close"),
    );
  }
  function draw() {
    const all = catalog.repositories ?? [];
    if (main instanceof HTMLSelectElement) fill(main, options(all, [main.value, first]));
    others = others.filter((name) => name !== main.value && isKnown(name));
    const left = all.filter(({ name, problem }) => !problem && name !== main.value && !others.includes(name));
    fill(chips, others.map(chip));
    fill(
      adder,
      el("option", { value: "" }, "Add"),
      left.map(({ name }) => el("option", { value: name }, name)),
    );
    more.hidden = left.length === 0 || others.length + 1 >= MOST_REPOSITORIES;
  }
  main.addEventListener("change", () => {
    lastRepository.set(main.value.trim());
    draw();
  });
  adder.onchange = () => {
    others = [...others, adder.value];
    draw();
    if (more.hidden) main.focus();
  };
  watchCatalog(draw, signal);
  const element = el("span", "chips", picker("repository", "Repository", main), chips, more);
  return { element, chosen: () => [main.value.trim(), ...others] };
}
