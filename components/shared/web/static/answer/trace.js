// The trace of an answer: a waterfall of its stages, each of which opens into what it did.

/** @import {ModelCall, StageRecord, Trace} from "../service/types.js" */
import { el, segment } from "../drawing/dom.js";
import { capitalised, count, duration, figure } from "../drawing/format.js";
import { icon } from "../drawing/icons.js";
import { withCode } from "../drawing/markdown.js";
import { fillLater, notice } from "../drawing/notices.js";
import { contribution } from "./contribution.js";

/** @param {ModelCall} call */
function modelCall({ model, prompt, attempts, latency_ms: ms }) {
  const replies = attempts.map(({ status, note, raw_reply: text }) => [
    `Reply (${status ?? "no answer"}) ${note}`,
    text,
  ]);
  const parts = [["System", prompt.system], ["User", prompt.user], ...replies];
  return el(
    "details",
    "model-call",
    el("summary", "", icon("chevron"), `Prompt and reply · ${model} · ${duration(ms)}`),
    parts.map(([title, text]) => [el("h4", "label", title), el("pre", { tabindex: 0 }, text)]),
  );
}

/** @param {StageRecord} record @param {Trace} trace @param {number} start @param {number} total Both in ms. */
function stage(record, trace, start, total) {
  const facts = [
    record.component !== record.role && record.component,
    record.model_calls[0]?.model ?? (record.stands_in ? "Standing in, with no model" : "No model"),
    record.input.stage.names_only && "Saw names only",
  ];
  const note = record.error
    ? "failed"
    : record.stands_in
      ? "stand-in"
      : record.round > 0 && `round ${record.round + 1}`;
  const logs = record.logs.map(({ level, message }) => `${level}: ${message}`);
  if (record.dropped_logs > 0) logs.push(`and ${count(record.dropped_logs, "more line")}`);
  const tokens = record.input_tokens + record.output_tokens > 0;
  return el(
    "details",
    "stage",
    el(
      "summary",
      "",
      el(
        "span",
        "stage-name",
        icon("chevron"),
        capitalised(record.name),
        note && el("small", record.error ? "bad" : "muted", note),
      ),
      el(
        "span",
        "track",
        segment(
          record.error ? "loss" : record.model_calls.length > 0 ? "model" : "rules",
          start / total,
          record.latency_ms / total,
        ),
      ),
      el("span", "value", duration(record.latency_ms)),
      el(
        "span",
        "value tokens muted",
        tokens && `${figure(record.input_tokens)} in · ${figure(record.output_tokens)} out`,
      ),
    ),
    el(
      "div",
      "stage-body",
      el(
        "div",
        "about",
        facts.map((fact) => fact && el("span", "tag", fact)),
      ),
      record.error && notice("bad", "", el("p", "", withCode(record.error))),
      contribution(record, trace),
      record.model_calls.map(modelCall),
      logs.length > 0 && el("pre", { tabindex: 0, "aria-label": "Log" }, logs.join("\n")),
    ),
  );
}

/** @param {Trace} trace */
function waterfall(trace) {
  const { stages, latency_ms: latency } = trace;
  /** @param {StageRecord[]} records @param {"latency_ms" | "input_tokens" | "output_tokens"} field */
  const sum = (records, field) => records.reduce((total, record) => total + record[field], 0);
  const [inStages, tokens] = [sum(stages, "latency_ms"), sum(stages, "input_tokens") + sum(stages, "output_tokens")];
  const totals = [
    `${duration(latency.total)} in all`,
    `${duration(inStages)} in ${count(stages.length, "stage")}`,
    count(tokens, "token"),
  ];
  return [
    ...stages.map((record, place) => stage(record, trace, sum(stages.slice(0, place), "latency_ms"), inStages || 1)),
    el("p", "footnote muted", totals.join(" · ")),
  ];
}

/** A trace is large, so it is fetched only when it is opened. @param {() => Promise<Trace>} loadTrace */
export function tracePanel(loadTrace) {
  const body = el("div", "waterfall");
  const load = () => fillLater(body, "the trace", async () => waterfall(await loadTrace()));
  const summary = el(
    "summary",
    "",
    icon("stages"),
    el("strong", "", "Trace"),
    el("span", "muted", "What each agent did"),
    icon("chevron"),
  );
  const panel = el("details", "trace", summary, body);
  /** @type {Promise<void> | undefined} */
  let loaded;
  // It is the last thing in an answer, so what opens in it would be behind the question box.
  /** @param {Event} event */
  async function reveal({ target }) {
    await (loaded ??= load());
    if (target instanceof HTMLDetailsElement && target.open) target.scrollIntoView({ block: "nearest" });
  }
  panel.addEventListener("toggle", reveal, { capture: true });
  return panel;
}
