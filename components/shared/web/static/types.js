// The parts of the API's JSON that the page reads. This file holds types alone.

/**
 * @typedef {{repo_name: string, file_path: string, language: string, chunk_name: string,
 *   chunk_start_line: number, chunk_end_line: number, start_line: number, end_line: number, text: string}} Source
 * @typedef {{number: number, text: string, heading: string | null, evidence_id: string, quote: string,
 *   verified: boolean, problem: string | null, source: Source | null, commit: string | null}} Claim
 * @typedef {{hash: string, message: string, author: string, timestamp: string, files_changed: string[]}} Commit
 * @typedef {{name: string, value: number, detail: string, inputs?: Record<string, number>}} Term
 * @typedef {{session_id: string, trace_id: string, question: string, answer: string, found: boolean,
 *   confidence: number, confidence_label: string, confidence_terms: Term[], known_gaps: string[], preset: string,
 *   claims: Claim[], commits: Commit[], repositories: string[], models: string[], extractive: boolean,
 *   failures: {stage: string, cause: string}[], absent_words: string[], unknown_names: string[],
 *   warnings: string[], lead?: string}} Reply
 */

/**
 * @typedef {{id: string, repository: string, path: string, language: string, name: string,
 *   start_line: number, end_line: number, score: number, content: string | null}} Evidence
 * @typedef {{evidence: Evidence[], commits: (Commit & {id: string, score: number})[]}} Ledger
 * @typedef {{selections: {id: string, reason: string}[], gaps: string[]}} Findings
 * @typedef {{hypothesis: string, reasoning: string, claims: {text: string, evidence: string}[],
 *   uncertainty: string, gaps: string[], confidence_hint: number}} Analysis
 * @typedef {{challenges: {description: string, severity: string, checkable_by: string}[], missing_files: string[],
 *   unchecked_assumptions: string[], summary: string, confidence_adjustment: number}} Critique
 * @typedef {{findings: Findings} | {analysis: Analysis} | {critique: Critique}
 *   | {verdicts: {claim: number, supported: boolean, reason: string}[]}
 *   | {synthesis: {citations: number[], addressed: number[]}}} Contribution
 * @typedef {{model: string, prompt: {system: string, user: string}, latency_ms: number,
 *   attempts: {status: number | null, raw_reply: string, note: string}[]}} ModelCall
 * @typedef {{name: string, role: string, component: string, round: number, stands_in: boolean, latency_ms: number,
 *   input: {stage: {names_only: boolean}}, output: Contribution | null, error: string | null, input_tokens: number,
 *   output_tokens: number, model_calls: ModelCall[], logs: {level: string, message: string}[],
 *   dropped_logs: number}} StageRecord
 * @typedef {{latency_ms: Record<string, number>, stages: StageRecord[], ledger: Ledger, reply: Reply}} Trace
 */

/**
 * @typedef {{name: string, description: string, stages: {name: string}[], problem: string | null}} Preset
 * @typedef {{name: string, location: string, is_remote: boolean, commit: string | null, files: number,
 *   chunks: number, lines: number, languages: [string, number][], vector_coverage: number,
 *   problem: string | null}} Repository
 * @typedef {{language: string, start_line: number, content: string}} Lines
 * @typedef {{id: string, repo_name: string, location: string, state: "queued" | "running" | "done" | "failed",
 *   phase: string, done: number, total: number, message: string, error: string | null, files: number,
 *   chunks: number}} Job
 * @typedef {{session_id: string, repo_name: string, question: string, turns: number, timestamp: string}} Conversation
 * @typedef {{trace_id: string, question: string, confidence: number}} Turn
 * @typedef {{question: string, repo_name: string, preset?: string, session_id?: string}} Query
 * @typedef {{name: "stage_started", data: {stage: string, model: string | null}}
 *   | {name: "stage_finished", data: {stage: string, latency_ms: number, error: string | null}}
 *   | {name: "evidence", data: {evidence: {file_path: string}[]}}
 *   | {name: "indexing", data: {repo_name: string, done: number, total: number}}} Progress
 */

export {};
