import { expect, it } from 'vitest';
import { askPerson } from '../../src/core/effects.js';
import { findLedgerBlock, ledgerBlock } from '../../src/core/ledger/format.js';
import { emptyLedger } from '../../src/core/ledger/ledger.js';
import { after, DAY } from '../../src/core/time.js';
import { dashboard, tickSummary } from '../../src/report/dashboard.js';
import { BODY_BYTES } from '../../src/report/fit.js';
import { changeOf, NO_CHANGE, outputsOf } from '../../src/report/outputs.js';
import { type Status, statusOf } from '../../src/report/status.js';
import { manyTraces, shop } from './scenes.js';

const { snapshot, waits } = shop();

it('begins with what needs a person, and colours each Trace by its state', () => {
  const text = dashboard(snapshot, waits);
  expect(text).toMatch(/^<!-- plate:dashboard -->\s+### Needs a person\s+- #11 waits: its risk is `high`/);
  expect([...text.matchAll(/n(\d+)\(.*:::(\w+)/g)].map(([, issue, state]) => `${issue} ${state}`)).toEqual([
    '10 merged',
    '11 person',
    '12 pull',
    '13 working',
    '14 waiting',
    '15 waiting',
  ]);
  expect(text).toContain('**3,100,000** of 5,000,000 tokens');
  expect(text).toContain('- #3 waits: it is blocked by #2.');
});

it("shows each procedure's last and next run, and keeps a reason inside its cell", () => {
  expect(dashboard(snapshot, waits)).toContain(
    '| `cost-rollup` | weekly | 2026-12-28 00:00, done | 2027-01-04 00:00 |',
  );
  const last = { at: snapshot.now, result: 'failed', reason: 'it said `a | b`', tokens: 0, usd: 0 } as const;
  const text = dashboard({ ...snapshot, ledger: { ...snapshot.ledger, procedures: { 'cost-rollup': { last } } } }, []);
  expect(text).toContain('**failed**: it said `a \\| b` | at its first slot |');
  expect(text).toContain('| `nightly-drift-detection` | nightly | never |');
});

it('stays the same as days pass, while the job summary speaks of today', () => {
  const later = { ...snapshot, now: after(snapshot.now, 40 * DAY) };
  expect(dashboard(later, waits)).toBe(dashboard(snapshot, waits));
  expect(tickSummary({ snapshot: later, waits, did: ['Merged #10.'] }, false)).toMatch(
    /Needs a person[^]*### Done\s+- Merged #10\.[^]*\*\*5,000,000\*\* of[^]*flowchart/,
  );
});

it('has something to say before anything has happened', () => {
  const text = dashboard({ ...snapshot, epics: [], ledger: emptyLedger() }, []);
  expect(text).toMatch(/Nothing needs a person[^]*\*\*5,000,000\*\* of[^]*\*\*0\*\* of 100[^]*No Epic is under way/);
  expect(text).not.toContain('mermaid');
});

it('gives way to a growing ledger by simpler pictures, then none, and never cuts a fence or a fold', () => {
  const scene = manyTraces(8, 40);
  const needs = Array.from({ length: 300 }, (_, nth) => askPerson(nth + 1, `reason ${nth}`, 'Mend it.'));
  const free = BODY_BYTES - Buffer.byteLength(ledgerBlock(scene.snapshot.ledger));
  const seen = new Set<string>();
  for (let room = 30_000; room > 100; room = Math.floor(room * 0.9)) {
    const ledger = { ...scene.snapshot.ledger, identities: ['x'.repeat(free - room)] };
    const text = dashboard({ ...scene.snapshot, ledger }, [...scene.waits, ...needs]);
    expect(Buffer.byteLength(text)).toBeLessThan(BODY_BYTES + 100);
    expect(JSON.parse(findLedgerBlock(text) ?? '')).toMatchObject({ identities: ledger.identities });
    expect([(text.match(/^```/gm) ?? []).length % 2, text.split('<details>').length]).toEqual([
      0,
      text.split('</details>').length,
    ]);
    seen.add(['subgraph', 'flowchart', 'xychart', 'Needs a person'].find((part) => text.includes(part)) ?? 'nothing');
  }
  expect([...seen]).toEqual(['subgraph', 'flowchart', 'xychart', 'Needs a person']);
});

it.each<[string, Partial<Status>]>([
  ['stopped', { paused: true }],
  ['stopped', { enabled: false }],
  ['needs-person', {}],
  ['working', { open_human_checkpoints: [] }],
  ['waiting', { open_human_checkpoints: [], holds: [] }],
  ['idle', { open_human_checkpoints: [], holds: [], waits: [] }],
])('gives the result `%s` for %j', (result, change) => {
  expect(outputsOf({ ...statusOf(snapshot, waits), ...change }, NO_CHANGE)).toMatchObject({ result, 'open-epics': 1 });
});

it("counts only the run's own merges", () => {
  const ledger = (merged: number) => ({ ...emptyLedger(), history: { days: { '2027-01-01': { merged } } } });
  const change = changeOf({ snapshot: { ...snapshot, ledger: ledger(5) }, before: ledger(3), did: ['Merged.'] });
  expect(change).toEqual({ acted: true, merged: 2 });
});
