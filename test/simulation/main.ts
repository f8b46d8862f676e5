// Plays histories side by side. `--seeds 2000` plays seeded ones, and `--seed 17` replays one with its log.
// `--focus 'lost reply=0.2'` leaves only the faults named, at those odds.
// `--slow` starts every git, test and agent process for real.
// With `--kills`, history N is the demo's Epic with the tick killed at the Nth point, and all the points are played.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { availableParallelism } from 'node:os';
import { parseArgs } from 'node:util';
import * as shipped from './engine.js';
import { type History, type Outcome, simulate, unleash } from './history.js';
import { DEMO, killAt, playCalmly } from './kills.js';

const { values } = parseArgs({
  options: {
    kills: { type: 'boolean' },
    slow: { type: 'boolean' },
    focus: { type: 'string', multiple: true },
    seed: { type: 'string' },
    seeds: { type: 'string' },
    from: { type: 'string', default: '1' },
    jobs: { type: 'string', default: String(availableParallelism()) },
  },
});

const engine = { ...shipped, quick: !values.slow };
const focus = values.focus?.map((one) => one.split('=')).map(([name, odds]) => [name, Number(odds)]);
function arrange(history: History): void {
  history.luck.focus = focus && Object.fromEntries(focus);
  unleash(history);
}

const calm = values.kills ? await playCalmly(engine, DEMO) : undefined;
const play = (seed: number) => (calm ? killAt(engine, calm, seed) : simulate(engine, seed, undefined, arrange));

const mode = [values.slow && 'slow', calm && 'kills', ...(values.focus ?? []).map((one) => `focus '${one}'`)]
  .flatMap((flag) => (flag ? `--${flag} ` : []))
  .join('');

async function playAll(seeds: number[]): Promise<void> {
  const outcomes: Outcome[] = [];
  const total = seeds.length;
  const job = async () => {
    const child = fork(new URL(import.meta.url), process.argv.slice(2), {
      execArgv: [...process.execArgv, '--max-semi-space-size=64'],
    });
    child.on('exit', (code) => code && process.exit(code));
    for (let seed; (seed = seeds.shift()) !== undefined;) {
      child.send(seed);
      const [outcome] = (await once(child, 'message')) as [Outcome];
      outcomes.push(outcome);
      if (outcome.violation) console.log(`npm run simulate -- ${mode}--seed ${seed}  # ${outcome.violation}`);
      if (outcomes.length % 100 === 0) console.error(`${outcomes.length} of ${total} played.`);
    }
    child.disconnect();
  };
  await Promise.all(Array.from({ length: Number(values.jobs) }, job));
  const struck: Record<string, number> = {};
  for (const [name, times] of outcomes.flatMap((outcome) => Object.entries(outcome.struck)))
    struck[name] = (struck[name] ?? 0) + times;
  console.table(Object.fromEntries(Object.entries(struck).sort(([, a], [, b]) => b - a)));
  const failed = outcomes.filter(({ violation }) => violation).length;
  const faults = Object.values(struck).reduce((sum, times) => sum + times, 0);
  const scheduled = outcomes.filter(({ nights }) => nights > 0).length;
  console.log(`${faults} faults. ${scheduled} histories waited for a scheduled run.`);
  console.log(`${total} histories, ${failed} with a violation, in ${Math.round(process.uptime())} s.`);
  process.exitCode = Number(failed > 0);
}

if (process.send) {
  process.on('message', async (seed: number) => process.send?.({ ...(await play(seed)), log: [] }));
} else if (values.seed) {
  const { log, violation } = await play(Number(values.seed));
  console.log([...log, violation ?? 'No violation.'].join('\n'));
  process.exitCode = Number(Boolean(violation));
} else {
  await playAll(
    Array.from({ length: Number(values.seeds ?? calm?.points ?? 100) }, (_, index) => Number(values.from) + index),
  );
}
