// `npm run demo`: the shipped CLI takes an Epic to merged code on the local GitHub.
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { chosen } from './agents.js';
import { EPIC, issuesOf } from './epic.js';
import { inspect, pullsFor } from './outcome.js';
import { clone, runProgram } from './programs.js';
import { openShop, playCi } from './shop.js';

const CLI = fileURLToPath(new URL('../../dist/cli.js', import.meta.url));
const { features, engine } = chosen;
const started = performance.now();
const seconds = () => ((performance.now() - started) / 1000).toFixed(1);
const heading = (text: string) => console.log(`\n[${seconds()}s] ${text}`);
const say = (text: string) => console.log(text.replace(/^(?=.)/gm, '    '));

const github = await openShop({ features, engine });
const home = mkdtempSync(join(tmpdir(), 'plate-demo-'));
const cwd = join(home, 'shop');
const stopCi = playCi(github, (branch, conclusion) => say(`  (CI ran npm test on ${branch}: ${conclusion})`));

async function plate(command: string): Promise<void> {
  heading(`$ plate ${command}`);
  const env = { ...github.environment(github.tokens.writer), HOME: home, ...chosen.env };
  const { ok } = await runProgram(process.execPath, [CLI, ...command.split(' ')], { cwd, env, onLine: say });
  if (!ok) throw new Error(`plate ${command} failed.`);
}

async function deliver(): Promise<void> {
  console.log(`GitHub is a local stand-in. ${chosen.intro}`);
  console.log('Everything else is the shipped engine, dist/cli.js, with real git and real tests.');
  heading(`An Epic is waiting in ${github.repository}`);
  for (const { number, title } of issuesOf(features)) say(`#${number} ${title}`);
  mkdirSync(cwd);
  await clone(github, cwd);
  await plate(`plan ${EPIC}`);
  await plate(`go ${EPIC}`);
  await plate('autonomy loop --until-done --sleep-seconds 0.2 --max-cycles 100');
}

async function judge(): Promise<string[]> {
  github.traffic.reset();
  await plate('autonomy run');
  const { writes } = github.traffic;
  say(`That extra cycle made ${writes.length} writes.`);

  const { shortfalls, passed, history } = await inspect(github, features);
  heading('The tests that pass in a fresh clone of main');
  for (const name of passed) say(`✓ ${name}`);
  heading('The stacks, bottom first');
  for (const { number, title, traces } of features) {
    say(title);
    for (const pull of [...traces, { number }].flatMap((issue) => pullsFor(github, issue.number))) {
      say(`  PR #${pull.number} ${pull.merged_at ? 'merged' : pull.state}  ${pull.head.ref} → ${pull.base.ref}`);
    }
  }
  heading('The history of main');
  say(history);
  return [...shortfalls, ...writes.map((write) => `The extra cycle wrote: ${write}.`)];
}

const shortfalls = await deliver()
  .then(judge)
  .catch((error: Error) => [error.message]);
await stopCi();
await github.stop().catch((error: Error) => shortfalls.push(error.message));
rmSync(home, { recursive: true, force: true });

heading(shortfalls.length === 0 ? `Epic #${EPIC} is merged, and its tests pass on main.` : 'The demo fell short:');
for (const shortfall of shortfalls) say(`- ${shortfall}`);
process.exitCode = shortfalls.length === 0 ? 0 : 1;
