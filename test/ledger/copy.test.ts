import { expect, it } from 'vitest';
import { findLedgerBlock, parseLedger } from '../../src/core/ledger/format.js';
import { stopOf } from '../../src/core/risk/tolerance.js';
import { dashboard } from '../../src/report/dashboard.js';
import { books } from '../core/books.js';
import { withTraces, written } from './written.js';

it.each([
  [200, true],
  [500, false],
  [1000, false],
])(
  'keeps spend, holds, approvals and what is set aside in the Discussion with %i Traces in flight',
  (traces, whole) => {
    const ledger = withTraces(parseLedger(written('sealed/ledger.json'), 'the fixture'), traces);
    ledger.items[9999] = ledger.items[15]!;
    const snapshot = books({ ledger });
    const body = dashboard(snapshot, []);
    const copy = parseLedger(findLedgerBlock(body)!, 'the Discussion');
    const { spend, earlier, holds, epics, commands, items } = ledger;

    expect(Buffer.byteLength(body)).toBeLessThan(65_536);
    expect(copy).toMatchObject({
      spend,
      earlier,
      holds,
      epics,
      commands,
      items: whole ? items : { 9999: items[9999] },
    });
    expect(stopOf({ ...snapshot, ledger: copy })?.reason).toEqual(
      whole ? undefined : expect.stringContaining('had no room'),
    );
  },
);
