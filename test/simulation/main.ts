// Plays seeded histories side by side: `npm run simulate -- --seeds 2000`, or `-- --seed 17` to replay one with its log.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { availableParallelism } from 'node:os';
import { parseArgs } from 'node:util';
import * as engine from './engine.js';
import { type Outcome, simulate } from './history.js';

const { values } = parseArgs({
  options: {
    seed: { type: 'string' },
    seeds: { type: 'string', default: '100' },
    from: { type: 'string', default: '1' },
    jobs: { type: 'string', default: String(availableParallelism() + 1) },
  },
});

async function playAll(seeds: number[]): Promise<void> {
  const outcomes: Outcome[] = [];
  const total = seeds.length;
  const job = async () => {
    const child = fork(new URL(import.meta.url));
    child.on('exit', (code) => code && process.exit(code));
    for (let seed; (seed = seeds.shift()) !== undefined;) {
      child.send(seed);
      const [outcome] = (await once(child, 'message')) as [Outcome];
      outcomes.push(outcome);
      if (outcome.violation) console.log(`npm run simulate -- --seed ${seed}  # ${outcome.violation}`);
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
  console.log(`${total} histories, ${failed} with a violation, in ${Math.round(process.uptime())} s.`);
  process.exitCode = Number(failed > 0);
}

if (process.send) {
  process.on('message', async (seed: number) => process.send?.({ ...(await simulate(engine, seed)), log: [] }));
} else if (values.seed) {
  const { log, violation } = await simulate(engine, Number(values.seed));
  console.log([...log, violation ?? 'No violation.'].join('\n'));
  process.exitCode = Number(Boolean(violation));
} else {
  await playAll(Array.from({ length: Number(values.seeds) }, (_, index) => Number(values.from) + index));
}
