// A scripted stand-in for a coding agent: it writes the files kept under changes/<issue>, and calls no model.
import { cpSync, existsSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';

const { PLATE_WORK: work, PLATE_ISSUE: issue } = process.env;
const change = fileURLToPath(new URL(`changes/${issue}`, import.meta.url));
const brief = await text(process.stdin);

if (work === 'review') {
  console.log('I am a scripted agent, not a model, so I find no fault in the spec.');
  process.exit(0);
}
if (work !== 'build' || !existsSync(change) || !brief.includes(`#${issue}`)) {
  console.error(`This scripted agent has no script to ${work} #${issue}, or its brief does not name that issue.`);
  process.exit(1);
}
cpSync(change, '.', { recursive: true });
console.log(`I am a scripted agent, not a model. I wrote the code and tests prepared for #${issue}.`);
