// What a reader must know besides the answer: what failed, what is in doubt and what was not seen.

/** @import {Reply} from "../service/types.js" */
import { el } from "../drawing/dom.js";
import { withCode } from "../drawing/markdown.js";
import { notes, notice } from "../drawing/notices.js";

/** @param {Reply} reply */
const scopeOf = (reply) => (reply.repositories.length > 1 ? "these repositories" : "this repository");

/** @param {string[]} names */
const codes = (names) => names.flatMap((name, place) => [place > 0 && ", ", el("code", "", name)]);

/** What changes how the answer should be read, and so goes before it. @param {Reply} reply */
export function cautions(reply) {
  const causes = [...new Set(reply.failures.map((failure) => failure.cause))].map((cause) => {
    const stages = reply.failures.filter((failure) => failure.cause === cause).map((failure) => failure.stage);
    return el("p", "", stages.length > 1 ? "Stages " : "Stage ", codes(stages), " failed: ", withCode(cause));
  });
  const weak = `Nothing in ${scopeOf(reply)} matches the question well, so treat what follows as a guess.`;
  return [
    causes.length > 0 && notice("warn", "Degraded answer", causes),
    !reply.found && !reply.extractive && notice("warn", "Not found here", el("p", "", weak)),
    reply.unknown_names.length > 0 &&
      notice(
        "warn",
        "Doubtful",
        el("p", "", "The answer names ", codes(reply.unknown_names), `, not found in ${scopeOf(reply)}.`),
      ),
    ...notes(reply.warnings),
  ];
}

/** @param {Reply} reply */
export function gaps(reply) {
  // Such an answer says all of this itself.
  if (!reply.found && reply.extractive) return null;
  const words = reply.absent_words.map((word) => `“${word}”`);
  const absent = `${words.join(", ")} ${words.length > 1 ? "appear" : "appears"} nowhere in the indexed files`;
  const all = [...(words.length > 0 ? [absent] : []), ...reply.known_gaps];
  return all.length > 0
    ? el(
        "ul",
        "gaps",
        all.map((gap) => el("li", "", withCode(gap))),
      )
    : null;
}
