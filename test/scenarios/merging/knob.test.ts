// One story supplies a real snapshot. Everything after that runs on the pure core.
import { expect, it } from 'vitest';
import { decideNext } from '../../../src/core/decide.js';
import type { Candidate } from '../../../src/core/merging/candidate.js';
import type { Snapshot } from '../../../src/core/snapshot.js';
import type { CheckState, OpenPull } from '../../../src/core/stack/pull.js';
import { Story } from '../story.js';

/** How far up low, medium and high something is. Nothing reaches `NEVER`. */
const NEVER = 9;

type Knob = (snapshot: Snapshot) => Snapshot;
const set =
  (autonomy: object, risk?: Snapshot['run']['risk']): Knob =>
  (snapshot) => ({
    ...snapshot,
    config: { ...snapshot.config, autonomy: { ...snapshot.config.autonomy, ...autonomy } },
    run: { ...snapshot.run, risk },
  });

const KNOBS: [string, number, Knob][] = [
  ['absent', 0, set({ risk_tolerance: undefined })],
  ['off, with a high input', 0, set({ risk_tolerance: 'off' }, 'high')],
  ['disabled', 0, set({ risk_tolerance: 'high', enabled: false })],
  [
    'paused',
    0,
    (snapshot) => set({ risk_tolerance: 'high' })({ ...snapshot, ledger: { ...snapshot.ledger, paused: { by: 'a' } } }),
  ],
  ['low', 1, set({ risk_tolerance: 'low' })],
  ['high, with a low input', 1, set({ risk_tolerance: 'high' }, 'low')],
  ['medium', 2, set({ risk_tolerance: 'medium' })],
  ['high', 3, set({ risk_tolerance: 'high' })],
];

const LABELS = Object.entries({
  'risk:low': 1,
  'risk:medium': 2,
  'risk:high': 3,
  'risk:critical': NEVER,
  'risk:unsure': NEVER,
  'need:human-review': NEVER,
  'need:security-review': NEVER,
});
const LABEL_SETS = Array.from({ length: 2 ** LABELS.length }, (_, bits) => LABELS.filter((_, at) => (bits >> at) & 1));

const PATHS: [string[] | undefined, number][] = [
  [['src/cart.mjs'], 1],
  [['src/cart.mjs', 'yarn.lock'], 2],
  [['db/migrate/1.rb'], 3],
  [['notes.md', 'docs/Agents.md'], NEVER],
  [['.github/workflows/ci.yml'], NEVER],
  [['vault/seal.txt'], NEVER],
  [undefined, NEVER],
];

const build = (state: CheckState): OpenPull['ci'] => ({ checks: [{ name: 'build', state }], runs: [] });
const HELD = { id: 1, attempt: 1, event: 'pull_request', name: 'ci.yml', state: 'held' } as const;
const CHECKS: [string, Partial<OpenPull>][] = [
  ['green', { ci: build('passed') }],
  ['failed', { ci: build('failed') }],
  ['pending', { ci: build('pending') }],
  ['absent', { ci: { checks: [], runs: [] } }],
  ['unlisted', { ci: undefined }],
  ['held', { ci: { checks: [{ name: 'build', state: 'passed' }], runs: [HELD] } }],
  ['unsettled', { ci: build('passed'), mergeState: 'unknown' }],
];

function placed(snapshot: Snapshot, kind: string, pull: OpenPull): Snapshot {
  if (kind === 'Trace') return { ...snapshot, open: [pull] };
  const candidate: Candidate = {
    pull,
    own: kind === 'procedure',
    consent: kind === 'auto-merge' ? { is: 'given' } : undefined,
    ejected: false,
    rules: snapshot.rules,
    workflows: [{ path: HELD.name, filters: {} }],
  };
  const merging = { marker: true, section: 'enabled' as const, candidates: [candidate], spent: [] };
  return { ...snapshot, epics: [], open: [], ledger: { ...snapshot.ledger, epics: {}, items: {} }, merging };
}

it('merges exactly what is green, known and within the tolerance, in every combination', async () => {
  const story = await Story.begin({
    features: [{ number: 2, traces: [10], delivery: 'trunk' }],
    engine: { risk_rules: [{ risk: 'critical', paths: ['vault'] }] },
  });
  await story.run({ ci: () => false });
  const { snapshot } = story.last;
  const [real] = snapshot.open as [OpenPull];
  const wrong: string[] = [];
  let merges = 0;
  for (const kind of ['Trace', 'procedure', 'auto-merge'])
    for (const [knob, tolerance, turn] of KNOBS) {
      const turned = turn(snapshot);
      for (const chosen of LABEL_SETS)
        for (const [paths, shown] of PATHS)
          for (const [checks, state] of CHECKS) {
            const labels = chosen.map(([label]) => label);
            const pull: OpenPull = { ...real, mergeState: 'ready', labels, paths, ...state };
            const { steps } = decideNext(placed(turned, kind, pull), new Set());
            const heads = steps.flatMap(({ effects }) =>
              effects.flatMap((one) => (one.kind === 'merge' ? one.head : [])),
            );
            const within = Math.max(shown, ...chosen.map(([, rank]) => rank)) <= tolerance;
            const allowed = within && checks === 'green' && (kind !== 'auto-merge' || labels.length === 1);
            merges += heads.length;
            if (heads.join() !== (allowed ? real.head.oid : ''))
              wrong.push(`${kind} at ${knob}: [${labels.join()}] on ${String(paths)}, ${checks}`);
          }
    }
  expect(wrong.slice(0, 10)).toEqual([]);
  expect(merges).toBeGreaterThan(50);
}, 600_000);
