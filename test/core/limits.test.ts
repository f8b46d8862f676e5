import { zipSync } from 'fflate';
import { mkdtempSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { parseConfig } from '../../src/core/config/config.js';
import { objection } from '../../src/core/control/approval.js';
import { parseRequests } from '../../src/core/control/commands.js';
import { intake } from '../../src/core/control/intake.js';
import { readOutline } from '../../src/core/draft/outline.js';
import { withState } from '../../src/core/goals/state.js';
import { readJunit } from '../../src/core/proof/junit.js';
import { findingsOf } from '../../src/core/proof/verdict.js';
import { whyEpicWaits } from '../../src/core/schedule/gates.js';
import { entries, parseBody } from '../../src/core/spec/markdown.js';
import { readCiWorkflow } from '../../src/core/stack/workflows.js';
import { inspectResult, unzipResult } from '../../src/store/result-files.js';
import { ResultFolders } from '../../src/store/result-folders.js';
import { books, taking } from './books.js';
import { epicOf, issue } from './issues.js';

const MiB = 2 ** 20;
const nested = (levels: number) => `${'['.repeat(levels)}${']'.repeat(levels)}`;

function epicWith(...sizes: number[]) {
  const traces = (size: number, first: number) =>
    Array.from({ length: size }, (_, nth) => issue(first + nth, 'trace', ''));
  return epicOf(
    ...sizes.map((size, index) => issue(2 + index, 'feature', '', { children: traces(size, 1000 * (index + 1)) })),
  );
}

it.each([
  [[250, 250, 250, 246], undefined],
  [[250, 250, 250, 247], 'it has 1,001 issues, and the limit is 1,000 issues'],
  [[3, 251], '#3 has more than 250 sub-issues'],
])('approves and builds an Epic with Features of %j Traces only within the limits', (sizes, why) => {
  const epic = epicWith(...sizes);
  const approved = books({ ledger: { epics: { 1: { approval: { by: 'writer', at: '', outside: {} } } } } });
  expect(objection(epic, [epic])).toEqual(why && expect.stringContaining(why));
  expect(whyEpicWaits({ ...approved, roles: new Map([['writer', 'writer']]), epics: [epic] }, epic)?.reason).toBe(why);
});

it.each([
  [100, 'Paused'],
  [101, 'more than 100 commands, so none was carried out'],
])('answers a comment of %i commands', (commands, reply) => {
  const command = {
    id: 1,
    issue: 1,
    by: 'writer',
    at: '',
    requests: parseRequests('/plate pause\n'.repeat(commands), 1),
  };
  const snapshot = { ...books(), commands: [command] };
  const { ledger } = taking(snapshot, intake(snapshot, []));
  expect([ledger.commands[1]?.reply?.text, Boolean(ledger.paused)]).toEqual([
    expect.stringContaining(reply),
    commands <= 100,
  ]);
});

it('refuses JSON and YAML nested more than 64 deep, and a value that holds itself', () => {
  expect(parseConfig(`{ "version": "1.2", "other": ${nested(63)} }`).version).toBe('1.2');
  for (const text of [
    `{ "version": "1.2", "other": ${nested(64)} }`,
    nested(50_000),
    `autonomy: ${'{'.repeat(50_000)}`,
    'autonomy: &self\n  token_budget: *self\n',
  ])
    expect(() => parseConfig(text)).toThrow('.plate is nested more than 64 levels deep.');
  expect(readOutline(`{ "title": ${nested(9000)} }`)).toEqual({
    faults: [expect.stringContaining('more than 64 levels')],
  });
  expect(readJunit(`${'<testsuite>'.repeat(9000)}${'</testsuite>'.repeat(9000)}`)).toBeUndefined();
});

it('reads Markdown that nests too deep as text, and loses none of it', () => {
  const list = Array.from({ length: 200 }, (_, depth) => `${'  '.repeat(depth)}- item${depth}`).join('\n');
  expect(entries(parseBody(list))).toHaveLength(24);
  expect(
    entries(parseBody(list))
      .join(' ')
      .match(/item\d+/g),
  ).toHaveLength(200);
  expect(withState(`${'>'.repeat(60_000)}\n`, ['- Released.'])).toContain('- Released.');
});

it('takes a workflow with an alias that names no anchor for one that does not run', () => {
  expect(readCiWorkflow('ci.yml', 'on: pull_request\njobs: *gone\n')).toBeUndefined();
});

it('refuses a result of more than 100 MiB before reading it, and a `result.json` of more than 16 MiB', async () => {
  const zip = zipSync({ 'result.json': Buffer.from('{}'), 'changes.bundle': Buffer.alloc(100 * MiB) }, { level: 0 });
  expect(() => unzipResult(zip)).toThrow(/^it is larger than 100 MiB/);

  const root = mkdtempSync(join(tmpdir(), 'plate-limits-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const folders = new ResultFolders(root);
  const folder = await folders.start('a');
  for (const name of ['result.json', 'changes.bundle']) writeFileSync(join(folder, name), '');
  truncateSync(join(folder, 'changes.bundle'), 3000 * MiB);
  await expect(folders.read('a')).rejects.toThrow('it is larger than 100 MiB');

  const result = Buffer.alloc(16 * MiB + 1);
  await expect(inspectResult(undefined as never, undefined as never, { result }, [])).rejects.toThrow(
    '`result.json` is larger than 16 MiB',
  );
});

it('takes reports past their limit for no proof, and says why', () => {
  const suite = { test: 'npm test', junit: 'out.xml' };
  const { problems } = findingsOf(
    { suites: [{ suite, ok: true, output: '', tests: [], oversized: true }] } as never,
    undefined,
  );
  expect(problems).toMatchObject([{ message: expect.stringContaining('`out.xml` are larger than 20 MiB') }]);
});
