// Runs the critic natively, over a few definitions.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { run } from './agent.js';
import { caseFile, evidence } from './cases.js';

/**
 * The critique of an analysis that cites these methods, when only `Cart` is used by a test.
 * @param {string[]} names
 */
function critique(...names) {
  const cited = names.map((name) => evidence('cart.py', { id: name, name, kind: 'method' }));
  const claims = names.map((name) => ({ text: 'It matters.', evidence: name, quote: '' }));
  const analysis = { hypothesis: '', reasoning: '', claims, uncertainty: '', gaps: [], confidenceHint: 0.5 };
  const uncited = evidence('tax.py', { name: 'tax', kind: 'function' });
  /** @param {string} symbol */
  const references = (symbol) => [evidence('user.py', { purpose: symbol === 'Cart' ? 'test' : 'source' })];
  const contribution = run(caseFile('?', { evidence: [...cited, uncited], analysis }), { search: { references } });
  assert.ok(contribution.tag === 'critique');
  return contribution.val;
}

test('a constructor is tested through its class, and what is not cited is not checked', () => {
  const { challenges, confidenceAdjustment } = critique('Cart.__init__');
  assert.deepEqual([challenges, confidenceAdjustment], [[], 0]);
});

test('a challenge is high only when nothing that was cited is tested', () => {
  const severities = [critique('Cart.__init__', 'Cart.total'), critique('Cart.total')].map(({ challenges }) =>
    challenges.map(({ severity }) => severity),
  );
  assert.deepEqual(severities, [['low'], ['high']]);
});
