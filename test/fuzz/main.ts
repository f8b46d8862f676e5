// Usage: npm run fuzz -- [--seconds 60] [--seed N] [--only TEXT]. With `--seconds 0` each property runs the one seed.
import * as fc from 'fast-check';
import { parseArgs } from 'node:util';
import { PROPERTIES } from './properties.js';

const RUNS = 200;
const brief = (text: string) => text.replace(/(.{1,5}?)\1{30,}/g, '$1$1$1…').slice(0, 1200);

/** How a property fared. A failure is in the details, so the rejection adds nothing. */
function check(property: fc.Property<unknown>, seed: number): Promise<fc.RunDetails<unknown>> {
  return new Promise((onAllRunsComplete, reject) => {
    fc.assert(property, { seed, numRuns: RUNS, plugins: [() => ({ onAllRunsComplete })] }).catch(reject);
  });
}

const { values } = parseArgs({
  options: {
    seconds: { type: 'string', default: '60' },
    seed: { type: 'string', default: String(Date.now() % 1e9) },
    only: { type: 'string', default: '' },
  },
});
const chosen = PROPERTIES.filter(([name]) => name.includes(values.only));
if (chosen.length === 0 || ![values.seconds, values.seed].every((text) => /^\d+$/.test(text))) {
  console.error("`--seconds` and `--seed` take whole numbers, and `--only` a part of a property's name.");
  process.exit(2);
}

// JSON5 warns of every line separator that it meets in a string.
console.warn = () => undefined;

const left = chosen.map(([name, property]) => ({ name, property, seed: Number(values.seed), spent: 0 }));
const until = Date.now() + Number(values.seconds) * 1000;
let cases = 0;
console.log(`Fuzzing ${chosen.length} properties for ${values.seconds} s, from seed ${values.seed}.`);
// The one that has had the least time goes next, so that slow readers do not starve the others.
for (
  let [next] = left;
  next && (next.spent === 0 || Date.now() < until);
  [next] = left.sort((a, b) => a.spent - b.spent)
) {
  const { name, property, seed } = next;
  const started = performance.now();
  const { failed, numRuns, counterexample, errorInstance } = await check(property, seed);
  next.spent += performance.now() - started;
  next.seed++;
  cases += numRuns;
  if (!failed) continue;
  left.shift();
  console.log(`\nFAILED ${name}\n  Input: ${brief(fc.stringify(counterexample))}`);
  console.log(`  ${brief(String((errorInstance as Error | null)?.stack ?? errorInstance))}`);
  console.log(`  Replay: npm run fuzz -- --seconds 0 --seed ${seed} --only '${name.replaceAll("'", "'\\''")}'`);
}

console.log(`\n${cases} cases: ${chosen.length - left.length} of ${chosen.length} properties failed.`);
process.exitCode = left.length < chosen.length ? 1 : 0;
