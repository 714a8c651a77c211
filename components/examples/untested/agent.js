// A critic that notices when an answer rests on code that no test uses.
//
// It needs only names, so it works in a critic's usual view. Uses are matched by name, so code that
// tests reach only through other code counts as untested.

/** @import { CaseFile, Challenge, Contribution, Evidence } from 'inquest:plugin/types@1.1.0' */

const CALLABLE = ['function', 'method', 'class', 'struct'];
const CONSTRUCTORS = ['__init__', '__construct', 'constructor', 'initialize'];
const MOST_CHECKED = 12;
/** The most that one search returns. With that many uses, a test may be among those left out. */
const MOST_USES = 100;

/**
 * @param {CaseFile} caseFile
 * @param {{ search: Pick<typeof import('./host.js').search, 'references'> }} host
 * @returns {Contribution}
 */
export function run(caseFile, host) {
  const cited = new Set(caseFile.analysis?.claims.map((claim) => claim.evidence));
  const checked = caseFile.evidence
    .filter(({ id, purpose, kind }) => cited.has(id) && purpose === 'source' && CALLABLE.includes(kind))
    // A name that the view has shortened cannot be looked up.
    .filter((evidence) => calledAs(evidence) !== '' && !calledAs(evidence).startsWith('…'))
    .filter(({ path, name }, place, all) => all.findIndex((e) => e.path === path && e.name === name) === place)
    .slice(0, MOST_CHECKED);
  const untested = checked.filter((evidence) => {
    const uses = host.search.references(calledAs(evidence), MOST_USES);
    return uses.length < MOST_USES && !uses.some(({ purpose, kind }) => purpose === 'test' || kind === 'test');
  });

  /** @type {Challenge[]} */
  const challenges = untested.map((evidence) => ({
    kind: 'unsupported-assumption',
    description: `No test uses \`${evidence.name}\` in ${evidence.path}, so it may not do what it seems to.`,
    // Only a high challenge reaches the reader, who needs it when nothing that was cited is tested.
    severity: untested.length === checked.length ? 'high' : 'low',
    checkableBy: `Look for a test that reaches ${calledAs(evidence)} through other code.`,
  }));
  return {
    tag: 'critique',
    val: {
      challenges,
      missingFiles: [],
      uncheckedAssumptions: [],
      summary: `Tests use ${checked.length - untested.length} of the ${checked.length} cited definitions.`,
      confidenceAdjustment: untested.length > 0 ? (-0.1 * untested.length) / checked.length : 0,
    },
  };
}

/**
 * `total` for `Cart.total`, and `Cart` for its constructor.
 * @param {Evidence} evidence
 * @returns {string}
 */
function calledAs({ name }) {
  return name.split('.').findLast((part) => !CONSTRUCTORS.includes(part)) ?? '';
}
