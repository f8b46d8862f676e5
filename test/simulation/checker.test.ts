// The checker can fail: each guard of the engine is taken out in turn, under the faults that it guards against.
import { expect, it } from 'vitest';
import * as shipped from './engine.js';
import { simulate, unleash } from './history.js';
import { mutant, type Mutation } from './mutant.js';
import { ONE_TRACE } from './scene.js';

const GUARDS: [string, Mutation, Record<string, number>, RegExp][] = [
  [
    'the lease',
    {
      'tick/introspect.ts': [/await isAbandoned\(world, ledger\)/, 'false'],
      'store/ledger-ref.ts': [
        /expected: this.commit/,
        'expected: (await this.mirror.list([LEDGER_REF]))[0]?.commit ?? null',
      ],
    },
    { 'another tick': 0.15 },
    /^(duplicates|budget):/,
  ],
  [
    'the hold',
    {
      'store/ledger-ref.ts': [/formatLedger\(next\), `Ledger/, 'formatLedger({ ...next, holds: {} }), `Ledger'],
    },
    {},
    /^budget: .* no hold/,
  ],
  ['the expected head on merge', { 'github/merges.ts': [/sha: head, /, ''] }, { 'push before a merge': 0.9 }, /^knob:/],
  [
    "the check on a result's origin",
    {
      'github/runs.ts': [
        /listWorkflowRunArtifacts, \{ ...github.here, run_id: run,/,
        'listArtifactsForRepo, { ...github.here,',
      ],
    },
    { 'forged artifact': 1 },
    /^results: another run's/,
  ],
];

it.each(GUARDS)('catches an engine without %s, and passes the shipped one', async (_, mutation, focus, caught) => {
  const play = async (engine, seed) => {
    const { violation } = await simulate(engine, seed, ONE_TRACE, (history) => {
      history.luck.focus = focus;
      unleash(history);
    });
    return violation;
  };
  const broken = await mutant(mutation);
  let [seed, violation] = [0, undefined];
  while (!violation && seed < 8) violation = await play(broken, ++seed);
  expect(violation).toMatch(caught);
  expect(await play(shipped, seed)).toBeUndefined();
});
