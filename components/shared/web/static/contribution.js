// What one stage handed back, by its role.

/** @import {Child, Leaf} from "./dom.js" */
/** @import {Contribution, Ledger} from "./types.js" */
import { el } from "./dom.js";
import { shortHash, signed, span, subject } from "./format.js";
import { withCode } from "./markdown.js";

/** A term and its value, unless that is empty. @param {string} term @param {string | Leaf[]} value */
function fact(term, value) {
  if (value.length === 0) return [];
  const shown =
    typeof value === "string"
      ? withCode(value)
      : el(
          "ul",
          "",
          value.map((item) => el("li", "", item)),
        );
  return [el("dt", "", term), el("dd", "", shown)];
}

/** @param {Child[]} parts */
const phrase = (...parts) => el("span", "", ...parts);

/** @param {{id: string, reason: string}} selection @param {Ledger} ledger */
function selected({ id, reason }, ledger) {
  const evidence = ledger.evidence.find((each) => each.id === id);
  const commit = ledger.commits.find((each) => each.id === id);
  const place = evidence
    ? `${evidence.path}:${span(evidence.start_line, evidence.end_line)}`
    : shortHash(commit?.hash ?? "");
  const score = (evidence ?? commit)?.score;
  return el(
    "li",
    "",
    el("span", "value muted", id),
    phrase(el("span", "place", place), " ", el("span", "muted", commit ? subject(commit) : evidence?.name)),
    el("span", "value muted", score ? `${reason} ${score.toFixed(2)}` : reason),
  );
}

/** @param {Contribution} output @param {Ledger} ledger */
function facts(output, ledger) {
  if ("findings" in output) {
    const { selections, gaps } = output.findings;
    const found =
      selections.length > 0
        ? el(
            "ul",
            "selections",
            selections.map((each) => selected(each, ledger)),
          )
        : "None";
    return [[el("dt", "", "Evidence"), el("dd", "", found)], fact("Gaps", gaps)];
  }
  if ("analysis" in output) {
    const { hypothesis, reasoning, claims, uncertainty, gaps, confidence_hint: hint } = output.analysis;
    return [
      fact("Hypothesis", hypothesis),
      fact("Reasoning", reasoning),
      fact(
        "Claims",
        claims.map((claim, place) =>
          phrase(`${place + 1}. `, withCode(claim.text), " ", el("span", "muted", claim.evidence)),
        ),
      ),
      fact("Uncertainty", uncertainty),
      fact("Gaps", gaps),
      fact("Hint", hint.toFixed(2)),
    ];
  }
  if ("critique" in output) {
    const { summary, challenges, missing_files: missing, unchecked_assumptions: assumed } = output.critique;
    const raised = challenges.map(({ severity, description, checkable_by: check }) =>
      phrase(
        el("span", `severity severity-${severity}`, severity),
        withCode(description),
        " ",
        el("span", "muted", withCode(check)),
      ),
    );
    return [
      fact("Summary", summary),
      fact("Challenges", raised),
      fact("Missing files", missing),
      fact("Assumed", assumed),
      fact("Adjustment", signed(output.critique.confidence_adjustment)),
    ];
  }
  if ("verdicts" in output) {
    const judged = output.verdicts.map(
      ({ claim, supported, reason }) => `Claim ${claim} is ${supported ? "supported" : "rejected"}: ${reason}`,
    );
    return [fact("Verdicts", judged)];
  }
  const { citations, addressed } = output.synthesis;
  return [
    fact("Cites claims", citations.join(", ") || "None"),
    fact(
      "Addresses",
      addressed.map((number) => `Challenge ${number}`),
    ),
  ];
}

/** @param {Contribution} output @param {Ledger} ledger */
export const contribution = (output, ledger) => el("dl", "facts", facts(output, ledger));
