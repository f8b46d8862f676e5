import { describe, expect, it } from 'vitest';
import { parseCadence, slotAfter, slotAt } from '../../../src/core/cadence/cadence.js';
import { explain } from '../../../src/core/failure.js';
import { after, DAY, MINUTE } from '../../../src/core/time.js';

const cadence = (text: string, zone = 'UTC') => parseCadence(text, zone, 'x.json');
const at = (time: string) => after(`${time}Z`);

describe('slots', () => {
  it.each([
    ['hourly', 'UTC', '2027-05-19T10:00', '2027-05-19T11:00'],
    [' Nightly ', 'UTC', '2027-05-19T00:00', '2027-05-20T00:00'],
    ['daily', 'Asia/Kolkata', '2027-05-18T18:30', '2027-05-19T18:30'],
    ['weekly', 'UTC', '2027-05-17T00:00', '2027-05-24T00:00'],
    ['monthly', 'america/new_york', '2027-05-01T04:00', '2027-06-01T04:00'],
    ['quarterly', 'UTC', '2027-04-01T00:00', '2027-07-01T00:00'],
    ['30 10 * * MON-FRI', 'UTC', '2027-05-19T10:30', '2027-05-20T10:30'],
    ['*/7  *  * * *', 'UTC', '2027-05-19T10:28', '2027-05-19T10:35'],
    ['0 0 29 2 *', 'UTC', '2024-02-29T00:00', '2028-02-29T00:00'],
  ])('%s in %s', (text, zone, latest, next) => {
    const now = at('2027-05-19T10:30');
    expect([slotAt(cadence(text, zone), now), slotAfter(cadence(text, zone), now)]).toEqual([at(latest), at(next)]);
  });

  it('has none when it is manual', () => {
    expect(slotAt(cadence('Manual'), at('2027-05-19T10:30'))).toBeUndefined();
  });

  it.each([
    ['a skipped hour', '30 2 * * *', 'America/New_York', '2027-03-12T12:00'],
    ['a repeated hour', '30 1 * * *', 'America/New_York', '2027-11-05T12:00'],
    ['a repeated hour', '30 2 * * *', 'Europe/Oslo', '2027-10-29T12:00'],
    ['a skipped midnight', 'nightly', 'America/Santiago', '2027-09-03T12:00'],
  ])('comes once a day across %s: %s in %s', (_, text, zone, start) => {
    const daily = cadence(text, zone);
    let slot = slotAt(daily, at(start)) ?? '';
    const runs: string[] = [];
    for (let now = at(start); now < after(at(start), 3 * DAY); now = after(now, 20 * MINUTE)) {
      if ((slotAfter(daily, slot) ?? '') > now) continue;
      slot = slotAt(daily, now) ?? '';
      runs.push(now);
    }
    expect(new Set(runs.map((run) => run.slice(0, 10))).size).toBe(3);
    expect(runs).toHaveLength(3);
  });
});

it.each([
  ['fortnightly', 'UTC', '`cadence` is `fortnightly`. Allowed: manual, hourly'],
  ['* * * * * *', 'UTC', 'a cron line of five fields'],
  ['? * * * *', 'UTC', 'a cron line of five fields'],
  ['61 * * * *', 'UTC', 'minute'],
  ['0 0 30 2 *', 'UTC', 'which never comes'],
  ['nightly', 'BST', '`timezone` is `BST`, an abbreviation'],
  ['nightly', 'Mars/Olympus', '`timezone` is `Mars/Olympus`'],
])('refuses %s in %s', (text, zone, cause) => {
  let said = '';
  try {
    cadence(text, zone);
  } catch (error) {
    said = explain(error);
  }
  expect(said).toContain(cause);
});
