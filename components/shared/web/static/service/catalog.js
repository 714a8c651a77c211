// What the service offers, and what the user has chosen from it. A list that the host lacks is null.

/** @import {Conversation, Preset, Repository} from "./types.js" */
import { messageOf } from "../drawing/format.js";
import * as api from "./api.js";
import { remembered } from "./memory.js";
import { tokenChanges } from "./token.js";

export const catalog = {
  canIndex: false,
  version: "",
  defaultPreset: "",
  /** @type {Preset[] | null} */
  presets: null,
  /** @type {Repository[] | null} */
  repositories: null,
  /** Why the repositories could not be read when that was last tried. */
  trouble: "",
  /** The latest page of them. @type {Conversation[] | null} */
  conversations: null,
};

export const lastRepository = remembered("localStorage", "repository");
export const lastPreset = remembered("localStorage", "preset");

const changes = new EventTarget();

/** @param {string} name */
export const repositoryCalled = (name) => catalog.repositories?.find((each) => each.name === name);

/** With no list, any name may be right. @param {string} name */
export const isKnown = (name) => !catalog.repositories || !!repositoryCalled(name);

/** The preset that a question gets if its box has no say. */
export function usualPreset() {
  const isUsable = catalog.presets?.some(({ name, problem }) => name === lastPreset.get() && !problem);
  return isUsable ? lastPreset.get() : catalog.defaultPreset || undefined;
}

/** Calls `draw` now, and after each change until `signal` aborts. @param {() => void} draw @param {AbortSignal} [signal] */
export function watchCatalog(draw, signal) {
  changes.addEventListener("change", draw, { signal });
  draw();
}

/** @param {Partial<typeof catalog>} fields */
function update(fields) {
  const before = JSON.stringify(catalog);
  if (JSON.stringify(Object.assign(catalog, fields)) !== before) changes.dispatchEvent(new Event("change"));
}

async function loadAccess() {
  const access = await api.access();
  update({ canIndex: access?.access === "full", version: access?.version ?? "" });
}

export async function loadCatalog() {
  await loadAccess();
  const [presets] = await Promise.all([api.presets(), loadLists()]);
  update({ defaultPreset: presets?.default ?? "", presets: presets?.presets ?? null });
}

export async function loadRepositories() {
  try {
    update({ repositories: await api.repositories(), trouble: "" });
  } catch (error) {
    update({ trouble: messageOf(error) });
    throw error;
  }
}

async function loadConversations() {
  update({ conversations: await api.conversations("", 0) });
}

/** Questions can be asked while the database is down, so a failure leaves a list as it was. */
export const loadLists = () => Promise.allSettled([loadRepositories(), loadConversations()]);

// A new token may allow more or less than the last. If this fails, so does the request that asked for the token.
tokenChanges.addEventListener("change", () => catalog.version && loadAccess().catch(() => null));
