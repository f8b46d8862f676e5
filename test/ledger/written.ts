import { readFileSync } from 'node:fs';
import { parseLedger } from '../../src/core/ledger/format.js';
import type { Ledger } from '../../src/core/ledger/ledger.js';
import { digest } from '../../src/core/text.js';

/** A file as an engine wrote it, byte for byte. `first` is by commit 2d54b47, and `sealed` by one that seals its ledgers. */
export function written(name: string): string {
  return readFileSync(new URL(`../fixtures/format-1/${name}`, import.meta.url), 'utf8');
}

/** A ledger in which so many Traces are built and none has reached the target. Each has a real one's record. */
export function withTraces(ledger: Ledger, traces: number): Ledger {
  const { revealed, ...item } = parseLedger(written('sealed/ledger.json'), 'the fixture').items[10]!;
  const items = Array.from({ length: traces }, (_, nth) => [
    2000 + nth,
    { ...item, tokens: 123_456, branch: `trace/${2000 + nth}-${digest(nth)}` },
  ]);
  return { ...ledger, items: { ...ledger.items, ...Object.fromEntries(items) } };
}
