// Colours source text. It is shown plain at once, and the server says where the colours go.

/** @import {Colours} from "../service/types.js" */
import * as api from "../service/api.js";
import { el, fill } from "./dom.js";

/** In bytes of JSON, within the server's limit on a body. */
const [LARGEST_PIECE, LARGEST_REQUEST] = [60_000, 200_000];

/** @type {{language: string, text: string, resolve: (colours: Colours) => void}[]} */
const waiting = [];

/** @param {string} text */
const sizeOf = (text) => new TextEncoder().encode(JSON.stringify(text)).length + 40;

function sendWaiting() {
  while (waiting.length > 0) {
    let size = 0;
    const tooMany = waiting.findIndex(({ text }) => (size += sizeOf(text)) > LARGEST_REQUEST);
    const batch = waiting.splice(0, tooMany < 0 ? waiting.length : Math.max(tooMany, 1));
    api
      .highlight(batch.map(({ language, text }) => ({ language, text })))
      // Plain text is still readable.
      .catch(() => [])
      .then((all) => batch.forEach(({ resolve }, place) => resolve(all[place] ?? [])));
  }
}

/** What is drawn together is asked for together. @param {string} language @param {string} text @returns {Promise<Colours>} */
function coloursOf(language, text) {
  if (!language || sizeOf(text) > LARGEST_REQUEST) return Promise.resolve([]);
  if (waiting.length === 0) setTimeout(sendWaiting);
  return new Promise((resolve) => waiting.push({ language, text, resolve }));
}

/** Where the pieces of a long text start: between its top-level blocks if it has any. @param {string[]} lines */
function startsOfPieces(lines) {
  const starts = [0];
  let size = 0;
  lines.forEach((text, place) => {
    const startsBlock = lines[place - 1] === "" && /^\S/.test(text);
    if (size > LARGEST_PIECE || (size > LARGEST_PIECE / 2 && startsBlock)) {
      starts.push(place);
      size = 0;
    }
    size += text.length + 2;
  });
  return starts;
}

/**
 * For each line, a function that builds it, so that a long file costs only the lines that are shown.
 * @param {string} text @param {string} language
 */
export function highlight(text, language) {
  const lines = text.split("\n");
  const starts = startsOfPieces(lines);
  /** @type {Promise<Colours>[]} */
  const pieces = [];
  return lines.map((plain, place) => () => {
    const code = el("code", "", plain);
    const piece = starts.findLastIndex((start) => start <= place);
    pieces[piece] ??= coloursOf(language, lines.slice(starts[piece], starts[piece + 1]).join("\n"));
    pieces[piece].then((colours) => paint(code, plain, colours[place - starts[piece]] ?? []));
    return code;
  });
}

/** @param {HTMLElement} code @param {string} text @param {Colours[number]} parts */
function paint(code, text, parts) {
  if (!parts.some(([kind]) => kind)) return;
  let done = 0;
  const nodes = parts.map(([kind, length]) => {
    const part = text.slice(done, (done += length));
    return kind ? el("span", `syntax-${kind}`, part) : part;
  });
  fill(code, nodes, text.slice(done));
}
