// What one stage handed back, by its role.

/** @import {Child, Leaf} from "../drawing/dom.js" */
/** @import {Analysis, Contribution, Ledger, StageRecord, Trace} from "../service/types.js" */
import { el } from "../drawing/dom.js";
import { shortHash, signed, span, subject } from "../drawing/format.js";
import { withCode } from "../drawing/markdown.js";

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
  const repositories = new Set([...ledger.evidence, ...ledger.commits].map((each) => each.repository));
  const repository = repositories.size > 1 && `${(evidence ?? commit)?.repository} `;
  return el(
    "li",
    "",
    el("span", "value muted", id),
    phrase(el("span", "place", repository, place), " ", el("span", "muted", commit ? subject(commit) : evidence?.name)),
    el("span", "value muted", reason.replaceAll("-", " ")),
  );
}

/** For each claim of an analysis, the answer's, if it cites it. @param {Trace} trace @param {Analysis["claims"]} all */
function inAnswer({ reply }, all) {
  const left = new Set(reply.claims);
  return all.map((made) => {
    const alike = [...left].filter((claim) => claim.evidence_id === made.evidence && claim.text === made.text);
    const cited = alike.find((claim) => claim.quote === made.quote) ?? alike.at(0);
    if (cited) left.delete(cited);
    return cited;
  });
}

/** @param {Trace} trace @param {Analysis["claims"]} all */
function claimList(trace, all) {
  const rows = inAnswer(trace, all).map((cited, place) => {
    const mark = cited
      ? el("span", `marker ${cited.problem ? "unverified" : "verified"}`, `${cited.number}`)
      : el("span", "severity", "not cited");
    const problem = cited?.problem && el("span", "bad", ` Failed: ${cited.problem}.`);
    // With no model, several claims have the same words.
    const source = trace.reply.extractive && cited?.source;
    const lines = source && el("span", "value muted", ` at ${span(source.start_line, source.end_line)}`);
    const row = phrase(mark, " ", withCode(all[place].text), lines, problem);
    return { order: cited?.number ?? all.length + 1, row };
  });
  return rows.sort((a, b) => a.order - b.order).map(({ row }) => row);
}

/** @param {Contribution} output @param {StageRecord} record @param {Trace} trace */
function facts(output, record, trace) {
  const { ledger, reply, stages } = trace;
  // A stage's figure for itself is shown only where the confidence has a term for it.
  const counts = reply.confidence_terms.some((term) => term.name === record.role && term.value !== 0);
  const earlier = stages.slice(0, stages.indexOf(record));
  const analyses = earlier.flatMap(({ output: each }) => (each && "analysis" in each ? each.analysis : []));
  const cited = inAnswer(trace, analyses.at(-1)?.claims ?? []);
  if ("findings" in output) {
    const { gaps } = output.findings;
    const selections = output.findings.selections.filter(
      ({ id }, place, all) => all.findIndex((other) => other.id === id) === place,
    );
    const lookUps = record.look_ups?.map(({ tool, target, summary }) => `${tool} ${target}: ${summary}`) ?? [];
    const found =
      selections.length > 0
        ? el(
            "ul",
            "selections",
            selections.map((each) => selected(each, ledger)),
          )
        : "None";
    return [fact("Looked up", lookUps), [el("dt", "", "Evidence"), el("dd", "", found)], fact("Gaps", gaps)];
  }
  if ("analysis" in output) {
    const { hypothesis, reasoning, claims, uncertainty, gaps, confidence_hint: hint } = output.analysis;
    return [
      fact("Hypothesis", hypothesis),
      fact("Reasoning", reply.extractive ? "" : reasoning),
      fact("Claims", claimList(trace, claims)),
      fact("Uncertainty", uncertainty),
      fact("Gaps", gaps),
      fact("Own estimate", counts ? `${Math.round(hint * 100)}% sure` : ""),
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
      fact("Confidence", counts ? signed(output.critique.confidence_adjustment) : ""),
    ];
  }
  if ("verdicts" in output) {
    const judged = output.verdicts.map(({ claim, supported, reason }) => {
      const which = cited[claim - 1] ? `Claim ${cited[claim - 1]?.number}` : "A claim that is not cited";
      return `${which} is ${supported ? "supported" : "rejected"}: ${reason}`;
    });
    return [fact("Verdicts", judged)];
  }
  const { addressed } = output.synthesis;
  return [
    fact("Cites claims", reply.claims.map((claim) => claim.number).join(", ") || "None"),
    fact(
      "Addresses",
      addressed.map((number) => `Challenge ${number}`),
    ),
  ];
}

/** @param {StageRecord} record @param {Trace} trace */
export const contribution = (record, trace) => record.output && el("dl", "facts", facts(record.output, record, trace));
