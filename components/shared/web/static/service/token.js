// Asks for the service's token, and keeps it for as long as the tab is open.

import { el } from "../drawing/dom.js";
import { remembered } from "./memory.js";

export const token = remembered("sessionStorage", "token");
export const tokenChanges = new EventTarget();

/** @type {Promise<void> | null} */
let asking = null;

/** Resolves once there is a new token to try. Requests that are refused together share one prompt. */
export function askForToken() {
  asking ??= new Promise((resolve) => {
    const refused = token.get() !== "";
    token.set("");
    // A header can carry nothing but printable ASCII.
    const input = el("input", { type: "password", required: true, pattern: "[ -~]*[!-~][ -~]*", autocomplete: "off" });
    /** @param {Event} event */
    const onsubmit = (event) => {
      event.preventDefault();
      token.set(input.value.trim());
      dialog.close();
      dialog.remove();
      asking = null;
      resolve();
      tokenChanges.dispatchEvent(new Event("change"));
    };
    // Nothing works without a token, so the prompt cannot be dismissed.
    const onclose = () => dialog.isConnected && dialog.showModal();
    const dialog = el(
      "dialog",
      { class: "prompt gate", "aria-labelledby": "token-title", onclose },
      el(
        "form",
        { onsubmit },
        el("img", { src: "static/logo.svg", alt: "Inquest", width: 40, height: 40 }),
        el("h2", { id: "token-title" }, "This service needs a token"),
        el("p", "muted", "Ask whoever runs it for one. It is kept until you close this tab."),
        el("label", "field", "Token", input),
        refused && el("p", { class: "bad", role: "alert" }, "That token was not accepted."),
        el("button", "button primary", "Continue"),
      ),
    );
    document.body.append(dialog);
    dialog.showModal();
  });
  return asking;
}
