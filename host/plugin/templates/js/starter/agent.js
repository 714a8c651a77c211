// A critic that warns when the evidence is marked as unfinished.

/** @import { CaseFile, Challenge, Contribution } from 'inquest:plugin/types@1.1.0' */

/**
 * @param {CaseFile} caseFile
 * @param {typeof import('./host.js')} host
 * @returns {Contribution}
 */
export function run(caseFile, host) {
  const markers = caseFile.stage.settings.find(({ name }) => name === 'markers')?.value.val ?? ['TODO'];
  if (!Array.isArray(markers)) throw 'the setting `markers` must be a list of texts';
  host.log.write('info', `looking for ${markers.join(', ')}`);

  /** @type {Challenge[]} */
  const challenges = [];
  for (const { path, content, startLine, endLine } of caseFile.evidence) {
    const marker = markers.find((marker) => content?.includes(marker));
    if (marker !== undefined) {
      challenges.push({
        kind: 'unsupported-assumption',
        description: `${path} is marked ${marker}, so it may be unfinished.`,
        severity: 'high',
        checkableBy: `Read lines ${startLine}-${endLine}.`,
      });
    }
  }
  const confidenceAdjustment = challenges.length > 0 ? -0.1 : 0;
  return {
    tag: 'critique',
    val: { challenges, missingFiles: [], uncheckedAssumptions: [], summary: '', confidenceAdjustment },
  };
}
