// Usage: npm run bench [-- PART...]. The table goes to standard output, and progress to standard error.
// A missed target is a figure to read, so only a part that breaks makes the command fail.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { availableParallelism, cpus, totalmem } from 'node:os';
import { table, type Row } from './row.js';

const folder = new URL('.', import.meta.url);

/** Parts are found by their text, since importing a file that a part runs as a program would run it. */
const parts = readdirSync(folder)
  .filter((file) => file.endsWith('.ts'))
  .filter((file) =>
    /^export (async function|function|const) measure\b/m.test(readFileSync(new URL(file, folder), 'utf8')),
  )
  .map((file) => file.slice(0, -'.ts'.length))
  .sort();

const named = process.argv.slice(2);
const unknown = named.filter((name) => !parts.includes(name));
if (unknown.length > 0) {
  console.error(`No such part: ${unknown.join(', ')}. The parts are ${parts.join(', ')}.`);
  process.exit(2);
}

const rows: Row[] = [];
for (const name of named.length > 0 ? named : parts) {
  console.error(`Measuring ${name}…`);
  const started = performance.now();
  const child = fork(new URL('part.ts', folder), [name]).on('message', (measured: Row[]) => rows.push(...measured));
  const [code] = await once(child, 'close');
  if (code === 0) {
    console.error(`Measured ${name} in ${Math.round((performance.now() - started) / 1000)} s.`);
  } else {
    rows.push({ measure: name, target: '', measured: 'The part broke; see its error above.', met: false });
    process.exitCode = 1;
  }
}

const memory = `${Math.round(totalmem() / 2 ** 30)} GiB`;
console.log(
  `${table(rows)}\n\n${availableParallelism()} cores of ${cpus()[0]?.model}, ${memory}, Node ${process.version}.`,
);
