// A scripted OpenAI-compatible server on loopback, which knows each stage by the schema that it asks for.

import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { TAX_LINE } from "./shop.js";

/**
 * @typedef {"navigator" | "analyst" | "critic" | "synthesiser"} Stage
 * @typedef {object} Call
 * @property {Stage} stage
 * @property {string} prompt Every message.
 * @property {(quote: string, from?: string) => object} claim Cites the evidence that holds `from`, or else the quote.
 * @property {Promise<unknown>} closed Resolves when the call ends, answered or not.
 * @typedef {Partial<Record<Stage, (call: Call) => object | number | Promise<object>>>} Script
 *   For each stage, fields to put in place of a good reply's, or a status to fail with.
 */

/** @type {[string, Stage][]} */
const STAGES = [
  ["searches", "navigator"],
  ["hypothesis", "analyst"],
  ["missing_files", "critic"],
];

/** @type {Record<Stage, (call: Call) => object>} */
const GOOD = {
  navigator: () => ({ searches: [], paths: [] }),
  analyst: (call) => ({
    claims: [call.claim(TAX_LINE)],
    reasoning: "It is explicit.",
    hypothesis: "To match invoices.",
    uncertainty: "",
    gaps: [],
    confidence_hint: 0.9,
  }),
  critic: () => ({
    missing_files: [],
    challenges: [],
    unchecked_assumptions: [],
    summary: "Sound.",
    confidence_adjustment: 0,
  }),
  synthesiser: () => ({ answer: "`total_with_tax` rounds each line [1].", citations: [1], addressed: [] }),
};

/** @param {any} body @param {Promise<unknown>} closed @returns {Call} */
function readCall(body, closed) {
  const properties = body.response_format?.json_schema?.schema?.properties ?? {};
  /** @type {string} */
  const prompt = body.messages.map((/** @type {{content: string}} */ message) => message.content).join("\n");
  const idOf = (/** @type {string} */ text) =>
    prompt
      .split(/<(?:evidence|commit) id="/)
      .slice(1)
      .find((piece) => piece.includes(text))
      ?.split('"')[0] ?? "E1";
  return {
    stage: STAGES.find(([key]) => key in properties)?.[1] ?? "synthesiser",
    prompt,
    claim: (quote, from = quote) => ({ evidence: idOf(from), quote, text: "Each line is rounded." }),
    closed,
  };
}

export async function startModel() {
  const server = createServer(async (request, response) => {
    const call = readCall(await json(request), once(response, "close"));
    model.calls.push(call);
    const scripted = (await model.script[call.stage]?.(call)) ?? {};
    response.setHeader("Content-Type", "application/json");
    if (typeof scripted === "number") {
      response.writeHead(scripted).end(JSON.stringify({ error: { message: "The script says no." } }));
      return;
    }
    const message = { role: "assistant", content: JSON.stringify({ ...GOOD[call.stage](call), ...scripted }) };
    const usage = { prompt_tokens: 1200, completion_tokens: 80 };
    response.end(JSON.stringify({ choices: [{ index: 0, message, finish_reason: "stop" }], usage }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  const model = {
    /** @type {Script} */
    script: {},
    /** @type {Call[]} */
    calls: [],
    settings: {
      INQUEST_PROVIDER: "openai-compatible",
      INQUEST_CONTEXT_TOKENS: "8192",
      INQUEST_BASE_URL: `http://127.0.0.1:${port}/v1`,
      INQUEST_MODEL: "scripted",
    },
    stop: () => server.close().closeAllConnections(),
  };
  return model;
}
