import { expect, it } from 'vitest';
import { type Created, restBeforeRequest, restBeforeStep, withOneMore } from '../../src/core/ledger/pace.js';
import { after, DAY, HOUR, MINUTE } from '../../src/core/time.js';

const START = '2031-03-03T09:00:00.000Z';

it.each([0, 300, 4000])("keeps 1,200 requests that come %i ms apart within GitHub's limits", (gap) => {
  let [created, now]: [Created, string] = [{}, START];
  const times: number[] = [];
  while (times.length < 1200) {
    now = after(now, gap);
    now = after(now, restBeforeRequest(created, now));
    created = withOneMore(created, now);
    times.push(Date.parse(now));
  }
  const most = (window: number) =>
    Math.max(...times.map((at) => times.filter((t) => t >= at && t <= at + window).length));
  expect(most(MINUTE)).toBeLessThanOrEqual(70);
  expect(most(HOUR)).toBe(430);
  expect(Object.keys(created).length).toBeLessThanOrEqual(361);
});

it('begins no step near a limit, until there is room for several, and ignores a clock that was far ahead', () => {
  const made = (count: number, at: string) =>
    Array.from({ length: count }).reduce<Created>((created) => withOneMore(created, at), {});
  expect(restBeforeStep(made(59, START), START)).toBe(0);
  expect([restBeforeStep(made(60, START), START), restBeforeRequest(made(60, START), START)]).toEqual([70_000, 0]);
  expect(restBeforeStep(made(500, after(START, DAY)), START)).toBe(0);
});
