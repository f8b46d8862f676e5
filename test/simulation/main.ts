// Plays histories side by side, or replays one with its log.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import * as shipped from './engine.js';
import { type History, type Outcome, simulate, unleash } from './history.js';
import { DEMO, killAt, playCalmly } from './kills.js';
import { command, missed, type Options } from './options.js';

const values = command().parse().opts<Options>();

const engine = { ...shipped, quick: !values.slow };
function arrange(history: History): void {
  history.luck.focus = values.focus;
  unleash(history);
}

const calm = values.kills ? await playCalmly(engine, DEMO) : undefined;
const play = (seed: number) => (calm ? killAt(engine, calm, seed) : simulate(engine, seed, undefined, arrange));

const mode = [
  values.slow && 'slow',
  calm && 'kills',
  ...Object.entries(values.focus ?? {}).map(([name, odds]) => `focus '${name}=${odds}'`),
]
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
  await Promise.all(Array.from({ length: values.jobs }, job));
  const struck: Record<string, number> = {};
  for (const [name, times] of outcomes.flatMap((outcome) => Object.entries(outcome.struck)))
    struck[name] = (struck[name] ?? 0) + times;
  console.table(Object.fromEntries(Object.entries(struck).sort(([, a], [, b]) => b - a)));
  const failed = outcomes.filter(({ violation }) => violation).length;
  // A person's act is listed twice: by its moment, and by what it was.
  const faults = Object.entries(struck).reduce((sum, [name, times]) => sum + (/^person /.test(name) ? 0 : times), 0);
  const scheduled = outcomes.filter(({ nights }) => nights > 0).length;
  console.log(`${faults} faults. ${scheduled} histories waited for a scheduled run.`);
  console.log(`${total} histories, ${failed} with a violation, in ${Math.round(process.uptime())} s.`);
  const untried = missed(values, struck);
  for (const name of untried) console.error(`"${name}" never struck. A run without --focus lists the faults by name.`);
  process.exitCode = Number(failed + untried.length > 0);
}

if (process.send) {
  process.on('message', async (seed: number) => process.send?.({ ...(await play(seed)), log: [] }));
} else if (values.seed !== undefined) {
  const { log, violation } = await play(values.seed);
  console.log([...log, violation ?? 'No violation.'].join('\n'));
  process.exitCode = Number(Boolean(violation));
} else {
  await playAll(Array.from({ length: values.seeds ?? calm?.points ?? 100 }, (_, index) => values.from + index));
}
