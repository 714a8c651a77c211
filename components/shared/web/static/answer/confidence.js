// The confidence bar, which opens into the terms that it is the sum of.

/** @import {Reply, Term} from "../service/types.js" */
import { el, segment } from "../drawing/dom.js";
import { capitalised, count, signed } from "../drawing/format.js";
import { icon } from "../drawing/icons.js";

/** @param {number} value */
const clamp = (value) => Math.min(1, Math.max(0, value));

/** How the answer came about: `3 of 3 quotes verified · no model used`. @param {Reply} reply */
function basis({ claims, models, usage }) {
  const verified = claims.filter((claim) => claim.verified).length;
  const quotes = claims.length > 0 ? [`${verified} of ${count(claims.length, "quote")} verified`] : [];
  const cost = usage?.model_calls
    ? [`${count(usage.input_tokens + usage.output_tokens, "token")} in ${count(usage.model_calls, "call")}`]
    : [];
  return [...quotes, models.length > 0 ? models.join(", ") : "no model used", ...cost].join(" · ");
}

/** @param {Term} term @param {number} before The sum of the terms above it. */
function row({ name, value, detail }, before) {
  const [from, to] = [clamp(before), clamp(before + value)];
  return el(
    "li",
    "term",
    el("div", "", el("strong", "", capitalised(name.replaceAll("_", " "))), el("p", "muted", capitalised(detail))),
    el("span", "track", segment(value < 0 ? "loss" : "gain", Math.min(from, to), Math.abs(to - from))),
    el("span", "value", signed(value)),
  );
}

/** @param {Reply} reply */
export function confidence(reply) {
  const { confidence: value, confidence_label: label, confidence_terms: terms } = reply;
  const meter = {
    class: "track gauge",
    role: "meter",
    "aria-label": "Confidence",
    "aria-valuemax": 1,
    "aria-valuenow": value,
  };
  const sumAbove = (/** @type {number} */ place) => terms.slice(0, place).reduce((sum, term) => sum + term.value, 0);
  const meaning = terms.some((term) => term.name === "evidence")
    ? "Evidence is the chance that this answers the question. Every other term can only lower it."
    : "This preset takes the agents' opinion of themselves at their word.";
  return el(
    "details",
    `confidence confidence-${label}`,
    el(
      "summary",
      "",
      el("span", meter, segment("gain", 0, value)),
      el("strong", "", el("span", "value", value.toFixed(2)), ` ${capitalised(label)} confidence`),
      el("span", "basis muted", basis(reply)),
      icon("chevron"),
    ),
    el(
      "ul",
      "terms",
      terms.map((term, place) => row(term, sumAbove(place))),
    ),
    el("p", "footnote muted", `${meaning} High is 0.75 and up, and medium 0.5 and up.`),
  );
}
