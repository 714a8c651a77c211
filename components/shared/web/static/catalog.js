// What the service offers, and what the user has chosen from it. A list that the host lacks is null.

/** @import {Conversation, Preset, Repository} from "./types.js" */
import * as api from "./api.js";
import { remembered } from "./memory.js";

export const catalog = {
  canIndex: false,
  version: "",
  defaultPreset: "",
  /** @type {Preset[] | null} */
  presets: null,
  /** @type {Repository[] | null} */
  repositories: null,
  /** @type {Conversation[] | null} */
  conversations: null,
};

export const lastRepository = remembered("localStorage", "repository");
export const lastPreset = remembered("localStorage", "preset");

const changes = new EventTarget();

/** Calls `draw` now, and after each change until `signal` aborts. @param {() => void} draw @param {AbortSignal} [signal] */
export function watchCatalog(draw, signal) {
  changes.addEventListener("change", draw, { signal });
  draw();
}

/** @param {Partial<typeof catalog>} fields */
function update(fields) {
  const before = JSON.stringify(catalog);
  // Drawing again for nothing would take the focus from what is drawn.
  if (JSON.stringify(Object.assign(catalog, fields)) !== before) changes.dispatchEvent(new Event("change"));
}

export async function loadCatalog() {
  const access = await api.access();
  const [presets] = await Promise.all([api.presets(), loadLists()]);
  update({
    canIndex: access?.access === "full",
    version: access?.version ?? "",
    defaultPreset: presets?.default ?? "",
    presets: presets?.presets ?? null,
  });
}

export async function loadRepositories() {
  update({ repositories: await api.repositories() });
}

async function loadConversations() {
  update({ conversations: await api.conversations() });
}

/** Questions can be asked while the database is down, so a failure leaves a list as it was. */
export const loadLists = () => Promise.allSettled([loadRepositories(), loadConversations()]);
