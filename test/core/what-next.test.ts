import { expect, it } from 'vitest';
import { step } from '../../src/core/effects.js';
import type { Survey } from '../../src/core/next/action.js';
import { assign, delegated, type Terms } from '../../src/core/next/delegation.js';
import { rank } from '../../src/core/next/ranking.js';
import type { Snapshot } from '../../src/core/snapshot.js';
import type { Epic } from '../../src/core/spec/tree.js';
import { books, spent, taking } from './books.js';

const gap = (kind: Survey['gaps'][number]['kind']) => ({ kind, key: kind, question: 'Why?', message: 'M.', fix: 'F.' });
const SURVEY: Survey = {
  waits: [
    { until: 'person', issue: 9, reason: 'it is blocked', fix: 'Answer.' },
    { until: 'person', issue: 1, reason: 'its plan is not approved', fix: 'Go.' },
    { until: 'event', issue: 8, reason: 'CI is running' },
  ],
  due: ['cost-rollup'],
  setup: [{ kind: 'missing-labels', message: 'M.', fix: 'F.' }],
  gaps: [gap('missing-section'), gap('open-question'), gap('dead-evidence')],
  fragments: { unreleased: 2, faults: ['`a.json` is not a JSON object.'] },
  compiled: ['a.pyc'],
  epics: [
    { number: 1, title: 'Planned' },
    { number: 2, title: 'A stub' },
  ],
};

function forAgents(snapshot: Snapshot, terms: Partial<Terms> = {}): string[] {
  const all = assign(snapshot, rank(snapshot, SURVEY), {
    tolerance: 'high',
    issueOf: () => ({ issue: 5, open: true }),
    ...terms,
  });
  return all.filter(({ by }) => by === 'agent').map(({ kind }) => kind);
}

it('ranks what blocks work first, and what can wait last', () => {
  const snapshot = books({ ledger: { epics: { 1: {} }, ...spent(4e6) } });
  expect(rank(snapshot, SURVEY).map(({ kind }) => kind)).toEqual([
    ...['unblock', 'run-procedure', 'mend-setup', 'approve-epic', 'mend-fragments', 'mend-evidence'],
    ...['remove-compiled', 'research-question', 'write-goals', 'plan-epic', 'cut-release', 'review-costs'],
  ]);
});

const LOW = ['mend-fragments', 'mend-evidence'];

it.each([
  ['off', []],
  ['low', LOW],
  ['medium', [...LOW, 'research-question']],
  ['high', [...LOW, 'remove-compiled', 'research-question']],
] as const)('delegates by the matrix at `%s`, and never an Epic', (tolerance, kinds) => {
  expect(forAgents(books(), { tolerance })).toEqual(kinds);
});

const UNDER_WAY = {
  ...books({ ledger: { epics: { 1: { approval: { by: 'w', at: '', outside: {} } } } } }),
  epics: [{ number: 1, state: 'open', title: 'Planned' } as Epic],
};

it.each<[string, Snapshot, Partial<Terms>, string[]]>([
  ['while an Epic is under way', UNDER_WAY, {}, []],
  ['while throttled', books({ ledger: spent(4e6) }), {}, []],
  ['with no agent', books({ engine: { agent: undefined } }), {}, []],
  ['that a person has closed', books(), { issueOf: () => ({ issue: 5, open: false }) }, []],
  ['above `low` that has no issue', books(), { issueOf: () => undefined }, LOW],
  ['to a hosted agent without an issue', books({ engine: { delegate_to: '@bot' } }), { issueOf: () => undefined }, []],
])('delegates nothing %s', (_, snapshot, terms, kinds) => {
  expect(forAgents(snapshot, terms)).toEqual(kinds);
});

it('delegates nothing twice, though a run that starts again may finish its own', () => {
  const snapshot = taking(books(), [
    step(1, undefined, ...rank(books(), SURVEY).map((one) => delegated(one, 'first'))),
  ]);
  expect([forAgents(snapshot, { run: 'second' }).length, forAgents(snapshot, { run: 'first' }).length]).toEqual([0, 4]);
});
