import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { buildSync } from 'esbuild';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { entriesOf, textOf } from '../../src/worker/confinement/machine.js';
import { folderWith, write } from './rig/folders.js';
import { confine, machineWith } from './rig/machine.js';
import { serveText } from './rig/server.js';

/** A process that leaves its parent's session, and a way to tell from outside that it lives. */
function daemon() {
  const seconds = `600.${String(Math.random()).slice(2)}`;
  const lives = () => entriesOf('/proc', /^\d+$/).some((pid) => textOf(`${pid}/cmdline`) === `sleep\0${seconds}\0`);
  const until = (state: boolean) => vi.waitUntil(() => lives() === state, { timeout: 60_000 });
  return { start: `setsid sleep ${seconds} >/dev/null 2>&1 &`, lives, until };
}

test('input, output and the exit code pass through', async () => {
  const { sh, confinement, checkout } = await confine();
  expect(await sh('cat; exit 7', { input: 'brief' })).toEqual({ code: 7, stdout: 'brief', output: 'brief' });
  const missing = { argv: ['no-such-tool', '--help'], cwd: checkout, env: {}, signal: new AbortController().signal };
  expect(await confinement.runIn([checkout])(missing)).toMatchObject({ code: 127, output: 'no-such-tool: ENOENT\n' });
});

test('nothing outlives its command', async () => {
  const { sh, checkout } = await confine();
  const { start, lives, until } = daemon();
  const exit = sh(`${start} until test -e done; do sleep 0.05; done`);
  await until(true);
  write(checkout, { done: '' });
  expect((await exit).code).toBe(0);
  expect(lives()).toBe(false);
});

test.each(['abort', 'close'])('%s stops everything inside', async (how) => {
  const { sh, confinement } = await confine();
  const { start, until } = daemon();
  const stop = new AbortController();
  const exit = sh(`${start} wait`, { signal: stop.signal });
  await until(true);
  await (how === 'abort' ? stop.abort() : confinement.close());
  expect((await exit).code).toBeNull();
  await until(false);
});

const NOBODY = 65_534;
const users = process.getuid?.() === 0 ? [0, NOBODY] : [process.getuid?.()];

describe.each(users)('a bundled engine that runs as user %i', (uid) => {
  const bundle = mkdtempSync(join(tmpdir(), 'plate-bundle-'));
  afterAll(() => rmSync(bundle, { recursive: true }));
  beforeAll(() => {
    const [entryPoints, outfile] = [['src/worker/confinement/index.ts'], join(bundle, 'index.cjs')];
    buildSync({ entryPoints, outfile, bundle: true, minify: true, platform: 'node' });
    chmodSync(bundle, 0o755);
    write(bundle, {
      'package.json': '{ "type": "module" }',
      'engine.js': `
        import { openConfinement } from './index.cjs';
        const { CHECKOUT: cwd, SCRIPT, PORT } = process.env;
        const confinement = await openConfinement();
        const run = confinement.runIn([cwd], [Number(PORT)]);
        const exit = await run({ argv: ['sh', '-c', SCRIPT], cwd, env: { PORT }, signal: new AbortController().signal });
        process.stdout.write(exit.output);
        await confinement.close();`,
    });
  });

  async function engine(SCRIPT: string) {
    const [machine, CHECKOUT, TMPDIR] = [await machineWith(), folderWith(), folderWith()];
    for (const folder of [machine.HOME, CHECKOUT, TMPDIR]) chmodSync(folder, 0o777);
    const env = { ...machine, CHECKOUT, TMPDIR, SCRIPT, PORT: `${(await serveText('meter')).port}`, TOKEN: 'CANARY' };
    return spawn(process.execPath, ['engine.js'], { cwd: bundle, env, uid, stdio: ['ignore', 'pipe', 'inherit'] });
  }

  test('hides its process and environment, and relays its port', async () => {
    const { stdout } = await engine(`
      id -u; cat /proc/[0-9]*/environ /proc/[0-9]*/cmdline | tr '\\0' '\\n' | grep -c -e 'CANAR[Y]' -e 'engine[.]js'
      curl -s 127.0.0.1:$PORT`);
    expect(await text(stdout)).toBe(`${uid}\n0\nmeter`);
  });

  test('takes its commands with it when it is killed', async () => {
    const { start, lives, until } = daemon();
    const child = await engine(`${start} wait`);
    await until(true);
    child.kill('SIGKILL');
    await once(child, 'exit');
    await until(false);
    expect(lives()).toBe(false);
  });
});
