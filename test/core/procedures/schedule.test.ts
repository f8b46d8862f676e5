import { describe, expect, it } from 'vitest';
import { parseConfig } from '../../../src/core/config/config.js';
import type { Effect } from '../../../src/core/effects.js';
import { apply } from '../../../src/core/ledger/entries.js';
import { emptyLedger } from '../../../src/core/ledger/ledger.js';
import { agenda, beginRun, takeRequest, tidyRecords } from '../../../src/core/procedures/agenda.js';
import { readCatalog } from '../../../src/core/procedures/catalog.js';
import { endRun, reportOf, roomForIssues, type Verdict } from '../../../src/core/procedures/ending.js';
import { permit, type Rated } from '../../../src/core/procedures/permission.js';
import { scheduleStatus, toleranceOf } from '../../../src/core/procedures/schedule.js';
import type { Risk, Tolerance } from '../../../src/core/risk/levels.js';
import type { Snapshot } from '../../../src/core/snapshot.js';
import { after, DAY, HOUR } from '../../../src/core/time.js';

/** A Wednesday. */
const START = '2027-05-19T03:17:00.000Z';

/** The ledger of a repository whose procedures end as soon as they begin. */
class Calendar {
  snapshot: Snapshot;

  constructor(files: object[], autonomy: object = {}) {
    this.snapshot = {
      now: START,
      run: { reach: 'admit' },
      ledger: emptyLedger(),
      catalog: readCatalog(
        [],
        files.map((file, index) => ({ name: `${index}.json`, text: JSON.stringify(file) })),
      ),
    } as Snapshot;
    this.configure(autonomy);
  }

  configure(autonomy: object): void {
    this.snapshot.config = parseConfig(
      JSON.stringify({ version: '1.2', autonomy: { risk_tolerance: 'low', ...autonomy } }),
    );
  }

  take(effects: Effect[]): void {
    for (const effect of effects)
      if (effect.kind === 'record') this.snapshot.ledger = apply(this.snapshot.ledger, effect.entry);
  }

  tick(later = 0, result: Verdict['result'] = 'applied', opened: number[] = []): string[] {
    const { snapshot } = this;
    snapshot.now = after(START, later);
    this.take([...takeRequest(snapshot), ...tidyRecords(snapshot)].flatMap(({ effects }) => effects));
    return agenda(snapshot).map((procedure) => {
      const run = { ...beginRun(snapshot, procedure.id), opened };
      this.take(
        endRun(
          snapshot,
          procedure,
          run,
          reportOf(snapshot, procedure, run, { result, risk: 'low', lines: [], words: [] }),
        ),
      );
      return procedure.id;
    });
  }
}

const NIGHTLY = { id: 'constructor', cadence: 'nightly' };

describe('the schedule', () => {
  it('runs once a slot under a daily cron that is late, doubled and dropped, and catches up once', () => {
    const calendar = new Calendar([NIGHTLY, { id: 'w', cadence: 'weekly' }, { id: 'm', cadence: 'monthly' }]);
    const days = Array.from({ length: 30 }, (_, day) => day).filter((day) => day < 10 || day > 20);
    const ran = days.flatMap((day) =>
      [0, 1].flatMap((again) => calendar.tick(day * DAY + ((day * 7) % 5) * HOUR + again).map((id) => `${id} ${day}`)),
    );
    expect(ran.filter((run) => run.startsWith('c'))).toEqual(days.map((day) => `constructor ${day}`));
    expect(ran.filter((run) => !run.startsWith('c'))).toEqual(['w 0', 'm 0', 'w 5', 'w 21', 'm 21', 'w 26']);
    expect(calendar.tick(-DAY)).toEqual([]);
  });

  it('starts a new cron line only for a slot of the last day, and then misses none', () => {
    const calendar = new Calendar([
      { id: 'recent', cadence: '0 9 * * TUE' },
      { id: 'old', cadence: '0 9 * * FRI' },
    ]);
    expect(calendar.tick()).toEqual(['recent']);
    expect(scheduleStatus(calendar.snapshot)).toEqual({
      due_procedures: [],
      next_scheduled: '2027-05-21T09:00:00.000Z',
    });
    expect(calendar.tick(5 * DAY)).toEqual(['old']);
  });

  it.each([
    [{ enabled: false }, {}],
    [{ risk_level: 'critical' }, { risk_tolerance: 'high' }],
    [{ cadence: 'manual' }, {}],
    [{}, { schedules_enabled: false }],
    [{}, { enabled: false }],
    [{}, { risk_tolerance: 'off' }],
    [{}, { risk_tolerance: undefined }],
  ])('starts and records nothing for %j under %j', (file, autonomy) => {
    const calendar = new Calendar([{ ...NIGHTLY, ...file }], autonomy);
    expect([calendar.tick(), calendar.snapshot.ledger]).toEqual([[], emptyLedger()]);
  });

  it('gives a skipped slot back when the tolerance changes, but not one that has had its run', () => {
    const calendar = new Calendar([NIGHTLY]);
    expect([calendar.tick(0, 'skipped'), calendar.tick(1)]).toEqual([[NIGHTLY.id], []]);
    calendar.configure({ risk_tolerance: 'medium' });
    expect(calendar.tick(2)).toEqual([NIGHTLY.id]);
    calendar.configure({ risk_tolerance: 'high' });
    expect(calendar.tick(3)).toEqual([]);
  });

  it('shares a daily cap on new issues among scheduled runs', () => {
    const calendar = new Calendar([NIGHTLY]);
    calendar.tick(0, 'applied', [1, 2, 3, 4, 5, 6, 7, 8, 9]);
    const room = (asked: boolean, later = 0) =>
      roomForIssues(calendar.snapshot.ledger, { key: 'k', at: START, asked, opened: [10] }, after(START, later));
    expect([room(false), room(true), room(false, DAY)]).toEqual([5, 9, 9]);
  });
});

describe('a request', () => {
  const asking = (autonomy: object, id = 'chore', risk?: Tolerance) => {
    const calendar = new Calendar([{ id: 'chore' }, { id: 'other' }, { id: 'bad', cadence: 'often' }], autonomy);
    calendar.snapshot.run = { ...calendar.snapshot.run, risk, procedure: { id, request: '1.1' } };
    return calendar;
  };

  it('runs once, though schedules are off and every tick carries it', () => {
    const calendar = asking({ schedules_enabled: false });
    expect([calendar.tick(), calendar.tick(1)]).toEqual([['chore'], []]);
  });

  it('raises the tolerance of its own procedure only', () => {
    const { snapshot } = asking({}, 'chore', 'high');
    expect([toleranceOf(snapshot, 'chore'), toleranceOf(snapshot, 'other')]).toEqual(['high', 'low']);
  });

  it.each([
    [{}, 'nope', 'There is no procedure `nope`'],
    [{}, 'bad', '`cadence` is `often`'],
    [{ risk_tolerance: 'off' }, 'chore', 'the risk tolerance is `off`'],
  ])('is refused under %j for %s', (autonomy, id, cause) => {
    expect(() => asking(autonomy, id, 'high').tick()).toThrow(cause);
  });

  it('is refused while the engine is paused', () => {
    const calendar = asking({});
    calendar.snapshot.ledger.paused = { by: 'ann' };
    expect(() => calendar.tick()).toThrow('`ann` paused the engine');
  });
});

describe('the matrix', () => {
  const tool = (risk: Risk, more: Partial<Rated> = {}): Rated => ({ risk, audit: false, applies: true, ...more });
  const audit = tool('low', { audit: true });
  it.each<[Risk, Rated[], Tolerance, boolean, string]>([
    ['low', [tool('low')], 'off', false, 'refused'],
    ['low', [tool('low')], 'low', true, 'apply'],
    ['medium', [tool('low')], 'low', false, 'refused'],
    ['low', [tool('medium')], 'low', false, 'refused'],
    ['low', [tool('low'), tool('medium', { applies: false })], 'low', false, 'apply dry'],
    ['medium', [tool('medium')], 'medium', false, 'apply'],
    ['high', [tool('low')], 'medium', false, 'refused'],
    ['high', [tool('high')], 'high', false, 'apply'],
    ['critical', [audit], 'high', false, 'refused'],
    ['low', [tool('critical')], 'high', false, 'refused'],
    ['low', [audit], 'off', false, 'refused'],
    ['low', [audit, tool('low')], 'low', false, 'dry apply'],
    ['medium', [audit, tool('low')], 'low', false, 'dry dry'],
    ['high', [audit], 'low', false, 'refused'],
    ['medium', [audit], 'medium', false, 'apply'],
    ['medium', [audit, tool('low')], 'high', true, 'dry apply'],
  ])('declared %s with %j at %s, throttled %s: %s', (declared, steps, tolerance, throttled, expected) => {
    const { refused, dry } = permit(declared, steps, tolerance, throttled);
    expect(refused ? 'refused' : dry.map((why) => (why ? 'dry' : 'apply')).join(' ')).toBe(expected);
  });
});
