// Hours and jobs until an Epic lands, all simulated. BENCH_EPICS=20 plays fewer of each size than 300.
import { present } from '../fixtures/present.js';
import { type Shape, timedEpic } from './epic-time/epics.js';
import type { Outcome, Purpose } from './epic-time/fleet.js';
import { playLocally } from './epic-time/local.js';
import type { Setting } from './epic-time/modelled.js';
import { play, type Played } from './epic-time/play.js';
import { playAll } from './epic-time/pool.js';
import type { Requests } from './epic-time/rate-limits.js';
import type { Row } from './row.js';

const EPICS = Number(process.env.BENCH_EPICS ?? 300);
if (!Number.isInteger(EPICS) || EPICS < 1) throw new Error('BENCH_EPICS takes a whole number from 1, such as 20.');
/** A variant is played on a tenth as many. */
const FEW = Math.ceil(EPICS / 10);
const SPEED_UPS = { 12: 1.4, 40: 1.8 };
/** Small enough that 16 work items, the most that `.plate` allows, are as good as no limit. */
const LOCAL: Shape = { features: 3 };

const sum = (all: number[]): number => all.reduce((total, one) => total + one, 0);
const times = (ratio: number): string => `${ratio.toFixed(2)}x`;
const jobsOf = ({ jobs }: Outcome): number => sum(Object.values(jobs));

function median<T>(all: T[], of: (one: T) => number): number {
  const sorted = all.map(of).sort((a, b) => a - b);
  return (present(sorted[(all.length - 1) >> 1]) + present(sorted[all.length >> 1])) / 2;
}

const faster = ({ baseline, minutes }: Played): number => baseline / minutes;
const overLimit = ({ limit, minutes }: Played): number => minutes / limit;
const hours = (all: Played[]): string => `${(median(all, ({ minutes }) => minutes) / 60).toFixed(1)} h`;
const perTrace = (all: Played[], jobs = jobsOf): number => sum(all.map(jobs)) / sum(all.map(({ traces }) => traces));

function sample(count: number, variant: Shape & Setting): Promise<Played[]> {
  console.error(`  ${count} Epics of ${JSON.stringify(variant)}`);
  return playAll(Array.from({ length: count }, (_, index) => [index + 1, variant]));
}

function rowsOf(size: string, target: number, all: Played[]): Row[] {
  const worst = Math.min(...all.map(faster));
  const jobsFor = (purpose: Purpose) => perTrace(all, ({ jobs }) => jobs[purpose] ?? 0);
  const rest = (['after CI', 're-aiming', 'restacking', 'other events'] as const).map(
    (purpose) => `${purpose} ${jobsFor(purpose).toFixed(2)}`,
  );
  return [
    {
      measure: `Epic time against the baseline, ${size} Features (simulated)`,
      target: `at least ${target}x faster; aim for 2x; never slower`,
      measured: `${times(median(all, faster))}, in ${hours(all)}; ${all.filter((one) => faster(one) < 1).length} of ${all.length} Epics slower, and the worst ${worst.toFixed(3)}x`,
      met: median(all, faster) >= target && worst >= 1,
    },
    {
      measure: `Epic time against the limit, ${size} Features (simulated)`,
      target: 'within 1.15x',
      measured: times(median(all, overLimit)),
      met: median(all, overLimit) <= 1.15,
    },
    {
      measure: `Billed jobs per Trace to open its PR, ${size} Features (simulated)`,
      target: '3',
      measured: jobsFor('opening').toFixed(2),
      met: jobsFor('opening') <= 3,
    },
    {
      measure: `Billed jobs per Trace to merge it, ${size} Features (simulated)`,
      target: 'at most 5; aim for 3',
      measured: `${perTrace(all).toFixed(2)}: those, and ${rest.join(', ')}`,
      met: perTrace(all) <= 5,
    },
  ];
}

async function confirm(): Promise<[Row, Requests]> {
  const runs = [];
  for (const seed of [1, 2, 3]) {
    console.error(`  Epic ${seed} on the local GitHub`);
    runs.push({ local: await playLocally(timedEpic(seed, LOCAL)), model: await play(seed, LOCAL) });
  }
  const told = runs.map(
    ({ local, model }) =>
      `${local.minutes.toFixed(0)} min and ${jobsOf(local)} jobs against ${model.minutes.toFixed(0)} and ${jobsOf(model)}`,
  );
  const off = Math.max(...runs.map(({ local, model }) => Math.abs(local.minutes / model.minutes - 1)));
  const all = runs.map(({ local }) => local.requests);
  const mean = (what: keyof Requests): number => sum(all.map((requests) => requests[what])) / all.length;
  const row = {
    measure: `Three Epics of ${LOCAL.features} Features on the local GitHub, against the model`,
    target: 'within 5%',
    measured: `within ${(100 * off).toFixed(1)}%: ${told.join('; ')}`,
    met: off <= 0.05,
  };
  return [row, { rest: mean('rest'), points: mean('points'), writes: mean('writes') }];
}

export async function measure(): Promise<Row[]> {
  const [confirmed, requests] = await confirm();
  const rows: Row[] = [];
  let usual: Played[] = [];
  for (const [size, target] of Object.entries(SPEED_UPS)) {
    const all = await sample(EPICS, { features: Number(size) });
    rows.push(...rowsOf(size, target, all));
    if (size === '12') usual = all;
  }
  rows.push(confirmed);

  const variants: Record<string, Partial<Shape> & Setting> = {
    '20 runners with rate limits on': { runners: 20, parallel: 16, requests },
    'one to three files per Trace': { files: 3 },
    'one Trace at a time': { parallel: 1 },
    'the default of 4 work items at a time': { parallel: 4 },
    'no native stacks': { plainChains: true },
  };
  for (const [name, variant] of Object.entries(variants)) {
    const all = await sample(FEW, { features: 12, ...variant });
    const ratios = all.map(({ minutes }, index) => minutes / present(usual[index]).minutes);
    // The baseline and the limit have all the runners that they can use.
    const against = variant.parallel
      ? ''
      : `; ${times(median(all, faster))} faster than the baseline, ${times(median(all, overLimit))} the limit`;
    rows.push({
      measure: `Epic time with ${name}, 12 Features (simulated)`,
      target: 'none',
      measured: `${hours(all)}, ${times(median(ratios, Number))} the usual time of ${FEW} Epics${against}; ${perTrace(all).toFixed(2)} jobs per Trace`,
      met: true,
    });
  }
  const capped = await sample(FEW, { features: 40, parallel: 16 });
  rows.push({
    measure: 'Epic time with 16 work items, the most that `.plate` allows, 40 Features (simulated)',
    target: 'none',
    measured: `${hours(capped)}; ${times(median(capped, faster))} faster than the baseline with no limit`,
    met: true,
  });
  return rows;
}
