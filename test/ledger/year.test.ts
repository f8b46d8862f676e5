import { expect, it } from 'vitest';
import { ledgerBlock } from '../../src/core/ledger/format.js';
import { type Ledger, total } from '../../src/core/ledger/ledger.js';
import { days } from './year.js';

const bytes = (value: unknown) => Buffer.byteLength(JSON.stringify(value));

it('stops growing, well within a body, through a year of Epics, procedures, commands, questions and refusals', () => {
  const year = [...days(366)];
  const [earlier, { ledger, merged }] = [year[305]!.ledger, year[365]!];

  expect([merged, ledger.asked, ledger.paused]).toEqual([91, 92, undefined]);
  expect(total([ledger.earlier, ...Object.values(ledger.spend)]).tokens).toBeGreaterThanOrEqual(91 * 3 * 123_456);
  expect(Math.max(...year.map((day) => Buffer.byteLength(ledgerBlock(day.ledger))))).toBeLessThan(40_000);
  // Whatever kept a mere four bytes a day would show here.
  const parts = (one: Ledger) => ({ ...one, ...one.history, history: 0 });
  for (const [name, part] of Object.entries(parts(ledger)))
    if (part !== undefined) expect(bytes(part) - bytes(parts(earlier)[name]), name).toBeLessThan(4 * 60);
});
