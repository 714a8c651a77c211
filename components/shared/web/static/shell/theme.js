// Light, dark, or whichever the system prefers.

import { el, fill } from "../drawing/dom.js";
import { capitalised } from "../drawing/format.js";
import { icon } from "../drawing/icons.js";
import { remembered } from "../service/memory.js";

const THEMES = ["", "light", "dark"];
const theme = remembered("localStorage", "theme");

export function themeButton() {
  const button = el("button", "button quiet");
  function apply() {
    const name = theme.get() || "auto";
    document.documentElement.dataset.theme = name;
    button.setAttribute("aria-label", `Theme: ${name}`);
    fill(button, icon("theme"), capitalised(name));
  }
  button.onclick = () => {
    theme.set(THEMES[(THEMES.indexOf(theme.get()) + 1) % THEMES.length]);
    apply();
  };
  apply();
  return button;
}
