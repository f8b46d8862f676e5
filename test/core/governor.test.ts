import { describe, expect, it } from 'vitest';
import { admit } from '../../src/core/budget/admit.js';
import { budgetDecision, throttledSleep } from '../../src/core/budget/pressure.js';
import { lifetimeTokens } from '../../src/core/budget/size.js';
import { resumeAgents } from '../../src/core/budget/stops.js';
import { step, type Want } from '../../src/core/effects.js';
import type { Snapshot } from '../../src/core/snapshot.js';
import { after, DAY, HOUR } from '../../src/core/time.js';
import { askFor, type Errand } from '../../src/core/work/errand.js';
import type { Result } from '../../src/core/work/result.js';
import { settleFinished } from '../../src/core/work/settle.js';
import { want } from '../../src/core/work/want.js';
import { waitSentence } from '../../src/report/waits.js';
import { books, type Settings, spent, taking, TODAY, wish } from './books.js';

const CHORE: Errand = { key: 'k', kind: 'consult', what: 'the chore', brief: '', procedure: 'chore' };
const chore = wish(0, { kind: 'consult', epic: 0, errand: CHORE });
const costs = (...tokens: number[]) => ({
  history: { costs: { build: tokens.map((amount) => ({ tokens: amount, usd: amount / 1e5 })) } },
});

const admitted = (snapshot: Snapshot, wants: Want[] = [wish(10)]) => taking(snapshot, admit(snapshot, wants));
const held = ({ ledger }: Snapshot) => Object.values(ledger.holds).map(({ tokens }) => tokens);
const waits = (snapshot: Snapshot, wants: Want[] = [wish(10)]) =>
  [...admit(snapshot, wants)].flatMap((move) => (move.is === 'wait' ? waitSentence(move) : [])).join('\n');

/** Every open hold ends in this way, having spent all but a little of itself unless the result says otherwise. */
function ended(snapshot: Snapshot, result: Partial<Result>): Snapshot {
  const endings = Object.values(snapshot.ledger.holds).map(({ id, tokens }) => {
    const whole = { format: 1 as const, hold: id, usage: { tokens: tokens - 20_000, usd: 0 }, ...result };
    return [id, { kind: 'result' as const, result: whole }] as const;
  });
  return taking(snapshot, settleFinished({ ...snapshot, endings: new Map(endings) }));
}
const RAN_OUT = { ranOut: true, problem: 'The hold has too little left.' };
const NOTHING = { tokens: 0, usd: 0 };

describe('a hold', () => {
  it.each<[string, Settings, number[]]>([
    ['is the usual size with no history', {}, [300_000]],
    ['is not led by two samples', { ledger: costs(9, 9) }, [300_000]],
    ['shrinks where work is cheap', { ledger: costs(20_000, 40_000, 30_000) }, [120_000]],
    ['grows where work is dear', { ledger: costs(500_000, 600_000, 400_000) }, [960_000]],
    ['stays within `per_cycle`', { ledger: costs(2e6, 2e6, 2e6) }, [2_000_000]],
    ['is what the user fixed', { ledger: costs(9, 9, 9), engine: { hold_tokens: 77_000 } }, [77_000]],
    ['is not shared out until it is useless', { budget: { per_cycle: 60_000 } }, [60_000]],
    ["takes the day's last tokens where they are enough", { ledger: spent(4_800_000) }, [200_000]],
    ['leaves them where they are not', { ledger: spent(4_900_000) }, []],
    ['judges that by history', { ledger: { ...spent(4_900_000), ...costs(2e4, 3e4, 2e5) } }, [100_000]],
    ['is never cut for an agent that is charged it', { ledger: spent(4.8e6), engine: { agent: { command: 'x' } } }, []],
  ])('%s', (_, settings, tokens) => {
    expect(held(admitted(books(settings)))).toEqual(tokens);
  });

  it("takes the day's last dollars too", () => {
    const { holds } = admitted(books({ autonomy: { cost_ceiling_usd: 10 }, ledger: spent(0, 8.2) })).ledger;
    expect(Object.values(holds)).toMatchObject([{ tokens: 300_000, usd: 1.799999, trimmed: true }]);
  });

  it('doubles after an attempt ran out of it, under a lifetime cap that history does not move', () => {
    const second = admitted(ended(admitted(books()), RAN_OUT));
    expect(held(second)).toEqual([600_000]);
    const later = { ...second.ledger, ...costs(2e6, 2e6, 2e6) };
    expect(lifetimeTokens(second.config, later.items[10])).toBe(900_000);
  });

  it('costs no attempt when it ran out only because it was cut', () => {
    const { ledger } = ended(admitted(books({ ledger: spent(4_800_000) })), RAN_OUT);
    expect([ledger.items[10]?.attempts, ledger.history?.costs]).toEqual([0, undefined]);
  });

  it('grows to fit a first request, stops no other work, and says so when no budget would do', () => {
    const tooSmall = (tokens: number) => ({
      usage: NOTHING,
      needs: { tokens, usd: 0 },
      fault: { reason: 'r', fix: '' },
    });
    const first = ended(admitted(books()), tooSmall(400_000));
    expect([first.ledger.fault, held(admitted(first))]).toEqual([undefined, [800_000]]);
    expect(waits(ended(admitted(first), tooSmall(2_500_000)))).toContain('needs at least 2,500,000 tokens');
  });
});

describe('a budget too small for one request', () => {
  it.each<[Settings, string]>([
    [{ budget: { daily: 50_000, per_cycle: 8000 } }, 'Raise `autonomy.token_budget.per_cycle` in'],
    [{ engine: { hold_tokens: 500 } }, 'Raise `engine.hold_tokens` in'],
    [{ autonomy: { cost_ceiling_usd: 0 } }, 'Raise `autonomy.cost_ceiling_usd` in'],
  ])('starts nothing, and says so: %j', (settings, fix) => {
    expect(held(admitted(books(settings)))).toEqual([]);
    expect(waits(books(settings))).toContain('too small for one agent request');
    expect(waits(books(settings))).toContain(fix);
  });

  it('ends an errand whose own limit is too small, rather than leave it waiting', () => {
    expect(askFor(books(), { ...CHORE, maxTokens: 8000 })).toMatchObject({
      is: 'unanswered',
      reason: expect.stringContaining('8,000 tokens is too small'),
    });
  });
});

describe('`throttle`', () => {
  it.each([
    [3_499_000, 300, 2],
    [3_500_000, 600, 1],
    [4_500_000, 1200, 1],
    [5_000_000, 2400, 0],
  ])('with %i tokens spent, sleeps %i seconds and starts %i of a chore and a Trace', (tokens, seconds, started) => {
    const snapshot = books({ ledger: spent(tokens) });
    expect([throttledSleep(snapshot, 300), held(admitted(snapshot, [chore, wish(10)])).length]).toEqual([
      seconds,
      started,
    ]);
  });

  it('wakes for the new day, and answers to dollars too', () => {
    const snapshot = books({ autonomy: { cost_ceiling_usd: 10 }, ledger: spent(0, 10) });
    expect(throttledSleep({ ...snapshot, now: `${TODAY}T23:50:00.000Z` }, 300)).toBe(600);
  });

  it("gives the only room to an Epic's work", () => {
    const { holds } = admitted(books({ budget: { per_cycle: 100_000 } }), [chore, wish(10)]).ledger;
    expect(Object.values(holds)).toMatchObject([{ issue: 10 }]);
  });
});

it('`pause` stops the agents at a cap until someone resumes them, and still runs tests', () => {
  const paused = admitted(books({ budget: { action: 'pause' }, ledger: spent(4_990_000) }));
  const tomorrow = { ...paused, now: after(paused.now, DAY) };
  expect(budgetDecision(tomorrow)).toBe('pause');
  expect(waits(tomorrow)).toMatch(/paused.*5,000,000 tokens a day.*`\/plate resume`/);
  expect(held(admitted(tomorrow, [wish(10), wish(11, { kind: 'verify' })]))).toEqual([0]);

  const resumed = admitted(taking(paused, [step(undefined, undefined, ...resumeAgents(paused))]));
  expect([budgetDecision(resumed), held(resumed)]).toEqual(['proceed', []]);
  expect(held(admitted({ ...resumed, now: tomorrow.now }))).toEqual([300_000]);
});

it('stops dispatch at a fault, counts one for items that met it together, and then tries one item', () => {
  const three = [wish(10), wish(11), wish(12)];
  const started = admitted(books(), three);
  const fault = { usage: NOTHING, fault: { reason: 'The provider answered 529.', fix: '' } };
  let snapshot = { ...started, now: after(started.now, HOUR) };
  for (const [id, hold] of Object.entries(started.ledger.holds))
    snapshot = ended({ ...snapshot, ledger: { ...snapshot.ledger, holds: { [id]: hold } } }, fault);
  expect(three.map((one) => want(snapshot, one).is)).toEqual(['wait', 'wait', 'wait']);
  expect(Object.values(snapshot.ledger.items).map(({ attempts }) => attempts)).toEqual([0, 0, 0]);
  expect(snapshot.ledger.fault?.count).toBe(1);

  const probing = admitted({ ...snapshot, now: after(snapshot.now, HOUR) }, three);
  expect(held(probing)).toHaveLength(1);
  expect(held(admitted(ended(probing, {}), three))).toHaveLength(3);
});

it.each([
  [{ daily_minutes: 200 }, 2, 'until other work ends'],
  [{ daily_minutes: 100 }, 0, 'next UTC day'],
  [{ monthly_minutes: 1100 }, 0, 'next UTC month'],
  [{ daily_minutes: 30 }, 0, 'lower `engine.work_minutes`'],
])('keeps the worst case of work in Actions within %j', (engine, started, says) => {
  const days = { '2027-02-28': { minutes: 9000 }, '2027-03-01': { minutes: 1000 }, [TODAY]: { minutes: 50 } };
  const snapshot = books({ engine, ledger: { history: { days } } });
  const three = [wish(10), wish(11), wish(12)];
  expect(held(admitted(snapshot, three))).toHaveLength(started);
  expect(waits(snapshot, three)).toContain(says);
});
