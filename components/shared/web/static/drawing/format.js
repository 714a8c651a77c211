// Writes numbers, times and places for people.

/** @import {Commit} from "../service/types.js" */

/** @param {number} amount */
export const figure = (amount) => amount.toLocaleString("en");

/** `1 file`, `1,200 files`. @param {number} amount @param {string} noun */
export const count = (amount, noun) => `${figure(amount)} ${noun}${amount === 1 ? "" : "s"}`;

/** @param {number} value */
export const signed = (value) => `${value < 0 ? "−" : "+"}${Math.abs(value).toFixed(2)}`;

/** @param {number} ms */
export const duration = (ms) => (ms < 1000 ? `${ms} ms` : `${(ms / 1000).toFixed(1)} s`);

/** `14` or `12–19`. @param {number} start @param {number} end */
export const span = (start, end) => (start === end ? `${start}` : `${start}–${end}`);

/** @param {string} text */
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @param {Commit} commit */
export const subject = (commit) => commit.message.split("\n", 1)[0];

/** @param {string} hash */
export const shortHash = (hash) => hash.slice(0, 7);

/** @param {Commit} commit */
export const byline = (commit) => `${commit.author} · ${commit.timestamp.slice(0, 10)}`;

/** @param {string} path */
export const fileName = (path) => path.slice(path.lastIndexOf("/") + 1);

/** `total` for `Cart.total`. @param {string} symbol */
export const shortName = (symbol) => symbol.slice(symbol.lastIndexOf(".") + 1);

/** @param {string} timestamp RFC 3339. */
export function ago(timestamp) {
  const minutes = Math.floor((Date.now() - Date.parse(timestamp)) / 60_000);
  if (minutes < 1) return "just now";
  if (minutes < 60) return `${minutes} min ago`;
  if (minutes < 24 * 60) return `${Math.floor(minutes / 60)} h ago`;
  return minutes < 7 * 24 * 60 ? `${count(Math.floor(minutes / 24 / 60), "day")} ago` : timestamp.slice(0, 10);
}

/** The server's messages start in lower case, and may have no full stop. @param {string} text */
export const sentence = (text) => text.replace(/^[a-z]+ /, capitalised).replace(/[\w`)]$/, "$&.");

/** @param {unknown} error */
export const messageOf = (error) => sentence(error instanceof Error ? error.message : String(error));
