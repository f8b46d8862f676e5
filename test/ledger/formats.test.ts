import { describe, expect, it } from 'vitest';
import { findLedgerBlock, formatLedger, parseLedger } from '../../src/core/ledger/format.js';
import { markerKey } from '../../src/core/markers.js';
import { parseResult } from '../../src/core/work/result.js';
import { statusOf } from '../../src/report/status.js';
import { books } from '../core/books.js';
import { written } from './written.js';

describe.each(['first', 'sealed'])('format 1, as %s', (release) => {
  const { seal, ...saved } = JSON.parse(written(`${release}/ledger.json`));

  it('opens the ledger whole and trusts it, and loses nothing by writing it again', () => {
    const ledger = parseLedger(written(`${release}/ledger.json`), 'the ref');
    expect(ledger).toEqual(saved);
    expect(parseLedger(formatLedger(ledger), 'the ref')).toEqual(saved);
    expect(ledger.items).toMatchObject({
      11: { blocked: { question: 'Which currency?' } },
      14: { saved: { on: 'trace/10-step-10' } },
    });
    const snapshot = { ...books({ ledger }), now: Object.values(ledger.holds)[0]!.at };
    // 5,000 are spent and 1,000 held.
    expect(statusOf(snapshot, []).budget_remaining_tokens).toBe(5_000_000 - 6000);
  });

  it("opens the Discussion's copy", () => {
    const body = written(`${release}/discussion.md`);
    expect(markerKey(body)).toBe('dashboard');
    expect(parseLedger(findLedgerBlock(body)!, 'the Discussion')).toEqual({
      ...saved,
      revision: 0,
      discussion: undefined,
    });
  });

  it('opens the result whole', () => {
    const text = written(`${release}/result.json`);
    expect(parseResult(text)).toEqual(JSON.parse(text));
    expect(parseResult(text)).toMatchObject({ evidence: { passed: true }, revealed: ['prices are kept in cents'] });
  });
});
