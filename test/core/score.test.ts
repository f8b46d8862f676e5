import { expect, it } from 'vitest';
import { counted, uncounted } from '../../src/core/budget/outcomes.js';
import { outcomesTo, scoreOf, trendOf } from '../../src/core/budget/score.js';
import { step } from '../../src/core/effects.js';
import { apply } from '../../src/core/ledger/entries.js';
import { formatLedger } from '../../src/core/ledger/format.js';
import { type Hold, total } from '../../src/core/ledger/ledger.js';
import { after, DAY } from '../../src/core/time.js';
import { books, taking, TODAY } from './books.js';

it.each([
  ['nothing', { cycles: 900 }, 0],
  ['one merge', { merged: 1 }, 7],
  ['half of the merges', { merged: 10, mergedByHand: 10 }, 18],
  ['only failures', { workFailed: 9, procedureFailures: 9, gapsFound: 9 }, 0],
  ['work that often runs out', { workDone: 10, workFailed: 10, ranOut: 10 }, 18],
  ['everything', { merged: 5, workDone: 5, procedureRuns: 5, gapsFound: 5, gapsClosed: 8 }, 100],
])('scores %s', (_, outcomes, score) => {
  expect(scoreOf(outcomes)).toBe(score);
});

it('looks back 30 days, and its trend ends where the ledger does', () => {
  const { ledger } = books({
    ledger: { history: { days: { '2027-02-08': { merged: 4 }, '2027-02-09': { merged: 1 } } } },
  });
  expect(outcomesTo(ledger, TODAY)).toEqual({ merged: 1 });
  expect(trendOf(ledger).map(({ score }) => score)).toEqual([28, 35]);
});

it('counts a repeated step once, and a refused one not at all', () => {
  const merge = step(1, undefined, counted(books(), 'merged', 7));
  const { ledger } = taking(books(), [merge, merge, step(1, undefined, counted(books(), 'mergedByHand', 7))]);
  expect(outcomesTo(ledger, TODAY)).toEqual({ merged: 1 });
  expect(outcomesTo(uncounted(merge).reduce(apply, ledger), TODAY)).toEqual({ merged: 0 });
});

it('keeps a year of outcomes and spend in a few kilobytes, and loses no token', () => {
  let snapshot = books();
  for (let day = 1; day <= 365; day++) {
    const now = after(snapshot.now, DAY);
    const hold = { id: 'h', kind: 'build', epic: day, at: now } as Hold;
    const ledger = apply(snapshot.ledger, { kind: 'settle', hold, usage: { tokens: 10, usd: 0 }, attempt: false });
    snapshot = taking({ ...snapshot, now, ledger }, [step(1, undefined, counted({ now }, 'merged', day))]);
  }
  expect(total(Object.values(snapshot.ledger.history?.spendBy ?? {})).tokens).toBe(3650);
  expect(snapshot.ledger.history?.spendBy?.['epic:365']?.tokens).toBe(10);
  expect(formatLedger(snapshot.ledger).length).toBeLessThan(8000);
});
