import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';
import { prepareAgent } from '../../src/worker/agents/index.js';
import { startMeter } from '../../src/worker/meter/meter.js';
import { runProcess } from '../../src/worker/process.js';
import { startModel } from '../model/server.js';

export const TOOLS = fileURLToPath(new URL('../../.tools/agents', import.meta.url));

export function scratch() {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), 'plate-agents-')));
  onTestFinished(() => rmSync(dir, { recursive: true, force: true }));
  return dir;
}

export function plant(dir, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    writeFileSync(join(dir, path), typeof content === 'string' ? content : JSON.stringify(content));
  }
}

/** An agent in a new repository, with a fresh HOME and a cleared environment, metered against a scripted model. */
export async function workbench(settings, script, { tokens = 1_000_000, key = undefined, meterKey = undefined } = {}) {
  const root = scratch();
  const [checkout, home] = [join(root, 'check out'), join(root, 'home')];
  for (const dir of [checkout, home]) mkdirSync(dir);
  execFileSync('git', ['init', '-q', checkout]);

  const model = await startModel(script, key);
  const agent = await prepareAgent({ ...settings, providerUrl: model.url }, model.key, { tools: TOOLS });
  const hold = { tokens, usd: null };
  const meter = await startMeter({ providerUrl: agent.providerUrl, key: meterKey ?? model.key, hold, retryMs: [] });
  onTestFinished(async () => {
    await meter.close();
    model.close();
  });
  const env = { PATH: `${dirname(process.execPath)}:/usr/bin:/bin` };
  const base = { run: runProcess, checkout, home, env, meter, work: 'build', issue: 7 };
  return {
    ...{ root, checkout, home, model, meter, agent },
    pass: (brief, more = {}) => agent.pass({ ...base, brief, signal: AbortSignal.timeout(100_000), ...more }),
    read: (path) => (existsSync(join(checkout, path)) ? readFileSync(join(checkout, path), 'utf8') : null),
  };
}
