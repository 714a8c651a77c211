// The parts of the API's JSON that the page reads. This file holds types alone.

/**
 * @typedef {{repo_name: string, file_path: string, language: string, chunk_name: string,
 *   chunk_start_line: number, chunk_end_line: number, start_line: number, end_line: number, text: string}} Source
 * @typedef {{number: number, text: string, heading: string | null, evidence_id: string, quote: string,
 *   verified: boolean, problem: string | null, source: Source | null, commit: string | null}} Claim
 * @typedef {{hash: string, message: string, author: string, timestamp: string, files_changed: string[],
 *   repo_name: string}} Commit
 * @typedef {{name: string, value: number, detail: string}} Term
 * @typedef {{role: string, name: string, evidence_id: string, repo_name: string, file_path: string,
 *   line: number}} Entry
 * @typedef {{name: string, lines: number, all_lines: number, commits: number, all_commits: number, since: string,
 *   until: string, repo_name: string, latest_commit: string}} Person
 * @typedef {{model_calls: number, input_tokens: number, output_tokens: number}} Usage
 * @typedef {{session_id: string, trace_id: string, question: string, answer: string, found: boolean,
 *   confidence: number, confidence_label: string, confidence_terms: Term[], known_gaps: string[], preset: string,
 *   claims: Claim[], commits: Commit[], repositories: string[], models: string[], extractive: boolean,
 *   failures: {stage: string, cause: string}[], absent_words: string[], unknown_names: string[],
 *   warnings: string[], lead?: string, kind?: string, entries?: Entry[], people?: Person[],
 *   links?: {from: string, to: string, is_certain: boolean}[], repository_ids?: string[], usage?: Usage}} Reply
 * @typedef {{kind: "text" | "code", text: string} | {kind: "marker", number: number | null} | {kind: "break" | "rule"}
 *   | {kind: "code_block", language: string, text: string}
 *   | {kind: "element", tag: string, start?: number, children: MarkdownNode[]}} MarkdownNode
 */

/**
 * @typedef {{id: string, repository: string, path: string, language: string, name: string,
 *   start_line: number, end_line: number, score: number, content: string | null}} Evidence
 * @typedef {{evidence: Evidence[], commits: (Commit & {id: string, repository: string})[]}} Ledger
 * @typedef {{selections: {id: string, reason: string}[], gaps: string[]}} Findings
 * @typedef {{hypothesis: string, reasoning: string, claims: {text: string, evidence: string, quote: string}[],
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
 *   dropped_logs: number, look_ups?: LookUp[]}} StageRecord
 * @typedef {{tool: string, target: string, summary: string}} LookUp
 * @typedef {{latency_ms: Record<string, number>, stages: StageRecord[], ledger: Ledger, reply: Reply}} Trace
 */

/**
 * @typedef {{name: string, description: string, stages: {name: string}[], problem: string | null}} Preset
 * @typedef {{name: string, location: string, is_remote: boolean, commit: string | null, files: number,
 *   chunks: number, lines: number, languages: [string, number][], vector_coverage: number,
 *   problem: string | null, id?: string | null, refreshed_at?: number | null,
 *   refresh_error?: string | null}} Repository
 * @typedef {{language: string, start_line: number, content: string, repository_id?: string}} Lines
 * @typedef {{id: string, repo_name: string, location: string, state: "queued" | "running" | "done" | "failed",
 *   phase: string, done: number, total: number, message: string, error: string | null, files: number,
 *   chunks: number, was_cancelled?: boolean}} Job
 * @typedef {{session_id: string, repo_name: string, question: string, turns: number, timestamp: string}} Conversation
 * @typedef {{trace_id: string, question: string, confidence: number}} Turn
 * @typedef {{question: string, repo_name: string, other_repo_names: string[], preset?: string,
 *   session_id?: string}} Query
 * @typedef {{name: "stage_started", data: {stage: string, model: string | null}}
 *   | {name: "stage_finished", data: {stage: string, latency_ms: number, error: string | null}}
 *   | {name: "evidence", data: {evidence: {file_path: string}[]}}
 *   | {name: "look_up", data: LookUp}
 *   | {name: "answer_text", data: {text: string, restart: boolean}}
 *   | {name: "retry", data: {attempt: number, reason: string}}
 *   | {name: "indexing", data: {repo_name: string, done: number, total: number}}} Progress
 */

/**
 * @typedef {{path: string, is_folder: boolean, files: number, source_lines: number, uses: string[]}} Part
 * @typedef {{overview: Reply | null, folder: string, parts: Part[], total_parts: number,
 *   starters: {question: string, kind: string}[]}} FrontPage
 * @typedef {{commits: Commit[], total_commits: number, gaps: string[],
 *   parts: {path: string, commits: number, people: {name: string, commits: number}[]}[]}} Activity
 * @typedef {{path: string, is_folder: boolean, files: number}} TreeEntry
 * @typedef {{entries: TreeEntry[], total: number}} Folder
 * @typedef {{symbol: string, kind: string, file_path: string, line: number, end_line: number}} Definition
 * @typedef {{file_path: string, line: number, from: Definition | null, to: Definition, text: string}} Site
 * @typedef {{target: Definition | null, is_ambiguous: boolean, candidates: Definition[], resolved: Site[],
 *   possible: Site[], definitions: Definition[], total_resolved: number, total_possible: number,
 *   is_cut_short: boolean}} MapReply
 * @typedef {{file_path: string, chunk_name: string, start_line: number, content: string, language: string}} Hit
 * @typedef {{matches: {file_path: string, line: number, text: string}[], total: number, files: number,
 *   is_cut_short: boolean}} Matches
 * @typedef {[kind: string, length: number][][]} Colours
 * @typedef {{boxes: number[][], arrows: number[][][]}} Layout
 */

/**
 * @typedef {{rev?: string, diff?: string}} Change
 * @typedef {{old_start: number, new_start: number, lines: string[]}} Hunk
 * @typedef {{path: string, old_path: string, change: string, language: string, added: number, removed: number,
 *   hunks: Hunk[], left_out: string | null}} FileDiff
 * @typedef {{commit: Commit | null, files: FileDiff[], gaps: string[]}} Diff
 * @typedef {{summary: Reply | null, changed: (Definition & {change: string})[],
 *   callers: {symbol: string, file_path: string, line: number, calls: string, updated: boolean,
 *     left_behind: boolean, certainty: string}[],
 *   tests: {file_path: string, name: string, line: number, reason: string}[], untested: string[],
 *   often_changed_with: {file_path: string, with: string, together: number, of: number}[],
 *   undone: {commit: string, subject: string, author: string, timestamp: string, file_path: string}[],
 *   reviewers: {name: string, reason: string}[], gaps: string[], warnings: string[]}} Review
 */

export {};
