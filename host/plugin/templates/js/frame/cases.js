// Builds case files and evidence for the tests.

/** @import { CaseFile, Evidence } from 'inquest:plugin/types@1.1.0' */

/**
 * One line of source. Its path serves as its id.
 * @param {string} path
 * @param {Partial<Evidence>} fields
 * @returns {Evidence}
 */
export function evidence(path, fields = {}) {
  const place = { id: path, repository: 'test', path, startLine: 1, endLine: 1 };
  return { ...place, language: 'text', purpose: 'source', name: '', kind: 'window', score: 0.5, ...fields };
}

/**
 * @param {string} question
 * @param {Partial<CaseFile>} fields
 * @returns {CaseFile}
 */
export function caseFile(question, fields = {}) {
  return {
    stage: { name: 'test', round: 0, grants: [], namesOnly: false, settings: [] },
    question,
    keywords: [],
    conversation: [],
    repositories: ['test'],
    findings: { selections: [], gaps: [] },
    evidence: [],
    commits: [],
    verdicts: [],
    ...fields,
  };
}
