import { execFile } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { clone } from '../demo/programs.js';
import { Story } from '../scenarios/story.js';
import { ROOT } from '../workflows/files.js';
import { mcpIn } from './mcp-client.js';

const home = mkdtempSync(join(tmpdir(), 'plate-package-'));
const source = join(home, 'source');

async function run(cwd: string, [program, ...args]: string[], env = {}): Promise<string> {
  const options = { cwd, env: { PATH: process.env.PATH, HOME: home, ...env } };
  return (await promisify(execFile)(program!, args, options)).stdout.trim();
}

// The repository as it would be committed, with no node_modules near it.
beforeAll(async () => {
  const paths = (await run(ROOT, ['git', 'ls-files', '-z', '-co', '--exclude-standard'])).split('\0');
  for (const path of paths.filter((one) => one && !/^(dist\/|\.tools)/.test(one) && existsSync(join(ROOT, one))))
    cpSync(join(ROOT, path), join(source, path));
  await run(ROOT, [process.execPath, 'scripts/bundle.mjs', join(source, 'dist')]);
  await run(source, [
    'sh',
    '-c',
    'git init -q && git add -A && git -c user.name=a -c user.email=a@b commit -qm v1 && git tag v1',
  ]);
});
afterAll(() => rmSync(home, { recursive: true, force: true }));

it.each([
  ['npm pack', async () => join(home, await run(home, ['npm', 'pack', '--silent', '--offline', source]))],
  ['a git URL', async () => `git+file://${source}#v1`],
])('installed from %s, offline, takes an Epic to merged', async (_, find) => {
  const story = await Story.begin({
    features: [{ number: 2, traces: [10], delivery: 'trunk' }],
    approved: false,
    engine: { checks: [] },
  });
  const [prefix, cwd] = [join(story.folder, 'prefix'), join(story.folder, 'shop')];
  await run(home, ['npm', 'install', '--global', '--offline', '--prefix', prefix, await find()]);
  const installed = join(prefix, 'lib/node_modules/plate-autonomy');
  expect(readdirSync(installed).filter((name) => /^(node_modules|src|test)$/.test(name))).toEqual([]);
  expect(readdirSync(join(installed, 'dist')).filter((name) => name.includes('index'))).toEqual([]);

  mkdirSync(cwd);
  await clone(story.github, cwd);
  const PATH = [join(prefix, 'bin'), process.env.PATH].join(delimiter);
  const env = { PATH, ...story.github.environment(story.github.tokens.writer) };
  const plate = (line: string) => run(cwd, ['plate', ...line.split(' ')], env);
  expect(await plate('--version')).toMatch(/^\d+\.\d+\.\d+/);
  expect(await plate('plan 1')).toContain('#10');
  await plate('go 1');
  await plate('autonomy loop --until-done --sleep-seconds 0 --max-cycles 5 --exit-status');
  await story.tick();
  await story.expectDelivered();

  expect(await plate('health')).toContain('The tolerance is `medium`');
  expect(await plate('costs')).toContain('#1');
  expect(await plate('next')).toContain('is not protected');
  expect(await plate('procedures run cost-rollup --dry-run')).toContain('cost-rollup');
  const { call } = await mcpIn(cwd, env, { launch: ['plate'] });
  expect((await call('autonomy_status')).risk_tolerance).toBe('medium');
});
