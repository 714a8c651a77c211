// Runs the agent natively, with its capabilities replaced.

import assert from 'node:assert/strict';
import { mock, test } from 'node:test';

import { run } from './agent.js';
import { caseFile, evidence } from './cases.js';

test('only marked evidence is challenged', () => {
  const marked = evidence('tax.py', { content: 'tax = price * rate  # TODO: round it' });
  const finished = evidence('cart.py', { content: 'total = sum(prices)' });
  const write = mock.fn();
  const contribution = run(caseFile('how is tax rounded?', { evidence: [marked, finished] }), { log: { write } });
  assert.ok(contribution.tag === 'critique');
  assert.equal(contribution.val.challenges.length, 1);
  assert.match(contribution.val.challenges[0].description, /^tax.py is marked TODO/);
  assert.deepEqual(write.mock.calls[0].arguments, ['info', 'looking for TODO']);
});
