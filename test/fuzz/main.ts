// Usage: npm run fuzz -- [--seconds 60] [--seed N] [--only TEXT]. With `--seconds 0` it runs the one seed.
import fc from 'fast-check';
import { parseArgs } from 'node:util';
import { PROPERTIES } from './properties.js';

const RUNS = 200;
const brief = (text: string) => text.replace(/(.{1,5}?)\1{30,}/g, '$1$1$1…').slice(0, 1200);

const { values } = parseArgs({
  options: {
    seconds: { type: 'string', default: '60' },
    seed: { type: 'string', default: String(Date.now() % 1e9) },
    only: { type: 'string', default: '' },
  },
});
const chosen = new Map(PROPERTIES.filter(([name]) => name.includes(values.only)));
if (chosen.size === 0 || ![values.seconds, values.seed].every((text) => /^\d+$/.test(text))) {
  console.error("`--seconds` and `--seed` take whole numbers, and `--only` a part of a property's name.");
  process.exit(2);
}

// JSON5 warns of every line separator that it meets in a string.
console.warn = () => undefined;

const [first, properties] = [Number(values.seed), chosen.size];
const until = Date.now() + Number(values.seconds) * 1000;
let [seed, cases] = [first, 0];
console.log(`Fuzzing ${properties} properties for ${values.seconds} s, from seed ${first}.`);
do {
  for (const [name, property] of chosen) {
    const { failed, numRuns, counterexample, errorInstance } = await fc.check(property, { seed, numRuns: RUNS });
    cases += numRuns;
    if (!failed) continue;
    chosen.delete(name);
    console.log(`\nFAILED ${name}\n  Input: ${brief(fc.stringify(counterexample))}`);
    console.log(`  ${brief(String((errorInstance as Error | null)?.stack ?? errorInstance))}`);
    console.log(`  Replay: npm run fuzz -- --seconds 0 --seed ${seed} --only '${name.replaceAll("'", "'\\''")}'`);
  }
  seed++;
} while (Date.now() < until && chosen.size > 0);

console.log(
  `\n${cases} cases, seeds ${first} to ${seed - 1}: ${properties - chosen.size} of ${properties} properties failed.`,
);
process.exitCode = chosen.size < properties ? 1 : 0;
