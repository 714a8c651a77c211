// Finds the text around a citation. The file may have changed, or gone, since the answer was given.

/** @import {Claim, Reply, Source, Trace} from "../service/types.js" */
/**
 * @typedef {object} Passage
 * @property {string} text
 * @property {number} firstLine The number of the text's first line.
 * @property {number} shift How far the cited lines have moved.
 * @property {boolean} isCurrent Whether it is the file as it is indexed now.
 * @property {string} note What a reader must know about this text, or nothing.
 */
import { messageOf } from "../drawing/format.js";
import * as api from "../service/api.js";

/** Whether a name has gone to another repository since an answer. @param {Reply} reply @param {string} name @param {string | null} [id] */
export function isAnother(reply, name, id) {
  const asked = reply.repository_ids?.[reply.repositories.indexOf(name)];
  return !!asked && !!id && asked !== id;
}

/** How far `quote` has moved from `line`, by its nearest copy. @param {string} text @param {string} quote @param {number} line */
function shiftOf(text, quote, line) {
  const [lines, wanted] = [text, quote].map((part) => part.split("\n").map((each) => each.trimEnd()));
  const shifts = lines.flatMap((_, at) =>
    wanted.every((each, offset) => lines[at + offset] === each) ? at + 1 - line : [],
  );
  return shifts.sort((a, b) => Math.abs(a) - Math.abs(b)).at(0);
}

/**
 * The file as it is indexed now if it still holds the quote, and otherwise what the trace recorded.
 * @param {Reply} reply @param {Claim} claim @param {Source} source
 * @param {() => Promise<Trace>} loadTrace @returns {Promise<Passage>}
 */
export async function findPassage(reply, claim, source, loadTrace) {
  const recorded = async () => {
    const trace = await loadTrace().catch(() => null);
    const content = trace?.ledger.evidence.find((evidence) => evidence.id === claim.evidence_id)?.content;
    return content
      ? { text: content, firstLine: source.chunk_start_line }
      : { text: source.text, firstLine: source.start_line };
  };
  let why = "The file has changed since this answer.";
  try {
    const { content, repository_id: id } = await api.file(source.repo_name, source.file_path);
    if (isAnother(reply, source.repo_name, id))
      throw new Error(`The repository that is now called ${source.repo_name} is not the one that was asked.`);
    // With no verified quote to look for, the evidence that the claim cited stands in for one.
    const anchor = claim.verified ? source.text : (await recorded()).text.replace(/\n$/, "");
    const shift = anchor ? shiftOf(content, anchor, source.start_line) : 0;
    if (shift !== undefined) {
      const note = shift === 0 ? "" : `${why} The cited lines have moved.`;
      return { text: content, firstLine: 1, shift, isCurrent: true, note };
    }
  } catch (error) {
    why = api.statusOf(error) === 404 ? "The whole file is not available here." : messageOf(error);
  }
  const { text, firstLine } = await recorded();
  if (!text) throw new Error(why);
  return { text, firstLine, shift: 0, isCurrent: false, note: `${why} These are the lines as they were cited.` };
}
