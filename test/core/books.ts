import { parseConfig } from '../../src/core/config/config.js';
import type { Move, Want } from '../../src/core/effects.js';
import { apply } from '../../src/core/ledger/entries.js';
import { emptyLedger, type Ledger } from '../../src/core/ledger/ledger.js';
import type { Snapshot } from '../../src/core/snapshot.js';

export const TODAY = '2027-03-10';
const MAIN = { name: 'main', oid: 'a'.repeat(40), tree: 'b'.repeat(40) };

export interface Settings {
  budget?: object;
  autonomy?: object;
  engine?: object;
  ledger?: Partial<Ledger>;
}

/** A repository with no Epic and a metered agent, at noon, in a workflow run. */
export function books({ budget, autonomy, engine, ledger }: Settings = {}): Snapshot {
  const token_budget = { daily: 5_000_000, per_cycle: 2_000_000, ...budget };
  const plate = {
    version: '1.2',
    autonomy: { risk_tolerance: 'medium', cost_ceiling_usd: null, token_budget, ...autonomy },
    engine: { agent: 'claude', test: 'true', ...engine },
  };
  const known: Partial<Snapshot> = {
    now: `${TODAY}T12:00:00.000Z`,
    run: { owner: { host: 'workflow', run: 1, attempt: 1, place: '', pid: 0 }, reach: 'admit' },
    config: parseConfig(JSON.stringify(plate)),
    ledger: { ...emptyLedger(), ...ledger },
    target: MAIN,
    epics: [],
    branches: [],
    open: [],
    ended: [],
    endings: new Map(),
    answers: new Map(),
  };
  return known as Snapshot;
}

export const spent = (tokens: number, usd = 0) => ({ spend: { [TODAY]: { tokens, usd } } });

export function wish(issue: number, more: Partial<Want> = {}): Want {
  return { is: 'want', kind: 'build', issue, epic: 1, base: MAIN.oid, on: 'main', ...more };
}

/** The snapshot after the steps' records. */
export function taking(snapshot: Snapshot, moves: Iterable<Move>): Snapshot {
  const entries = [...moves]
    .flatMap((move) => (move.is === 'step' ? move.effects : []))
    .flatMap((effect) => (effect.kind === 'record' ? effect.entry : []));
  return { ...snapshot, ledger: entries.reduce(apply, snapshot.ledger) };
}
