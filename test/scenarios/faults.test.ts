import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { HOUR } from '../../src/core/time.js';
import { folderWith } from '../confinement/rig/folders.js';
import { Story } from './story.js';

const ONE = [{ number: 2, traces: [10], delivery: 'trunk' as const }];
const NOTHING = [{ tokens: 0, usd: 0 }];

it('reports a red base before any token is spent, tests it once, and goes on when it is fixed', async () => {
  const runs = join(folderWith({ runs: '' }), 'runs');
  const files = { 'test/red.test.mjs': `import test from 'node:test';\ntest('old bug', () => { throw 1; });\n` };
  const story = await Story.begin({ features: ONE, files, engine: { setup: `echo run >> '${runs}'` } });
  await story.run();
  expect(story.waits).toMatch(/#10 waits: its base, `main`, is already red: .*`old bug`/);
  expect(story.agentRuns).toEqual([]);
  expect([story.ledger.items[10]?.attempts, Object.values(story.ledger.spend)]).toEqual([0, NOTHING]);
  story.github.clock.advance(48 * HOUR);
  await story.run();
  expect(readFileSync(runs, 'utf8')).toBe('run\nrun\n');
  await story.expectAtRest();

  story.github.admin.commit('main', { 'test/red.test.mjs': '' });
  await story.run();
  await story.expectDelivered();
});

it('spends nothing where the JUnit report that the settings name is never written', async () => {
  const story = await Story.begin({ features: ONE, engine: { junit: 'junit.xml' } });
  await story.run();
  expect(story.waits).toContain('wrote no JUnit report to `junit.xml`');
  expect(story.agentRuns).toEqual([]);
});

it('reports a flake, which costs no pass and no attempt', async () => {
  const story = await Story.begin({ features: ONE, engine: { max_attempts: 1 } });
  const flag = JSON.stringify(join(story.folder, 'fail-once'));
  const flaky = `import { existsSync, rmSync } from 'node:fs';\nimport test from 'node:test';
test('moody', () => { if (existsSync(${flag})) { rmSync(${flag}); throw 1; } });\n`;
  story.github.admin.commit('main', { 'test/moody.test.mjs': flaky });
  story.script(10, `build; touch ${flag}`);
  await story.run();
  expect(story.agentRuns).toEqual(['build 10']);
  expect(story.pull(10).body).toContain('The suite is flaky: `moody` failed once, then passed.');
  await story.expectDelivered();
});

it('waits for a missing key at no cost, tries again after a pause, and at once when the settings change', async () => {
  const story = await Story.begin({ features: ONE, engine: { agent: 'claude', max_attempts: 1 } });
  const starts = () => story.log.filter((line) => line.startsWith('Started')).length;
  await story.run();
  expect(story.waits).toMatch(/Claude Code has no model key.*`PLATE_MODEL_KEY`.*\/plate retry #10/);
  await story.expectAtRest();
  story.github.clock.advance(HOUR);
  await story.run();
  expect([starts(), story.ledger.items[10]?.attempts, Object.values(story.ledger.spend)]).toEqual([2, 0, NOTHING]);

  story.configure({ engine: { agent: story.agent } });
  await story.run();
  expect(story.ledger.fault).toBeUndefined();
  await story.expectDelivered();
});

it.each(['sh /nowhere/agent.sh', "node '/nowhere/agent.js'", '/nowhere/agent'])(
  'charges nothing for `%s`, which never ran, and says where a script must be',
  async (command) => {
    const story = await Story.begin({ features: ONE, engine: { agent: { command } } });
    await story.run();
    expect(story.waits).toContain('`engine.readable`');
    expect([story.ledger.items[10]?.attempts, Object.values(story.ledger.spend)]).toEqual([0, NOTHING]);
  },
);

it('charges a command nothing when the provider rejects its key', async () => {
  const provider = createServer((_, response) => response.writeHead(401).end('{}'));
  await once(provider.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void provider.close());
  const provider_url = `http://127.0.0.1:${(provider.address() as AddressInfo).port}`;
  const story = await Story.begin({ features: ONE, engine: { provider_url } });
  story.script(
    10,
    `node -e "fetch(process.env.PLATE_MODEL_URL + '/v1/chat/completions', { method: 'POST',
      headers: { authorization: 'Bearer ' + process.env.PLATE_MODEL_KEY },
      body: JSON.stringify({ model: 'gpt-4o', messages: [{ role: 'user', content: 'Hi' }] }) })"; exit 1`,
  );
  await story.run();
  expect(story.waits).toContain('rejected the model key');
  expect([story.ledger.items[10]?.attempts, Object.values(story.ledger.spend)]).toEqual([0, NOTHING]);
});

it('refuses to work unconfined where there is no bubblewrap, and names the fix and the opt-out', async () => {
  const story = await Story.begin({ features: ONE, engine: { confine: true } });
  await story.tick();
  onTestFinished(() => void vi.unstubAllEnvs());
  vi.stubEnv('PATH', folderWith());
  await story.work();
  vi.unstubAllEnvs();
  await story.run();
  expect(story.waits).toMatch(/Confinement needs .* `engine.confine: false`/);
  expect([story.agentRuns, story.ledger.items[10]?.attempts]).toEqual([[], 0]);
  await story.expectAtRest();
});

it("will not share the engine's own token through `engine.env`, and starts again on a retry", async () => {
  const story = await Story.begin({ features: ONE, engine: { env: ['SHARED'] } });
  onTestFinished(() => void vi.unstubAllEnvs());
  vi.stubEnv('SHARED', story.github.tokens.app);
  await story.run();
  expect(story.waits).toContain("'SHARED' holds one of the engine's own secrets");
  expect(story.agentRuns).toEqual([]);

  vi.stubEnv('SHARED', 'harmless');
  story.github.writer.comment(10, '/plate retry #10');
  await story.run();
  await story.expectDelivered();
});

it('masks a shared secret in the transcript, and never saves a change that holds it', async () => {
  const story = await Story.begin({ features: ONE, engine: { env: ['DB_PASSWORD'], max_attempts: 1, max_passes: 0 } });
  onTestFinished(() => void vi.unstubAllEnvs());
  vi.stubEnv('DB_PASSWORD', 'canary-password');
  story.script(10, 'build; echo "it is $DB_PASSWORD" | tee leak.txt');
  await story.run();
  expect(story.waits).toContain("holds a secret's value");
  expect(story.ledger.items[10]?.saved).toBeUndefined();
  expect(story.results).toContain('it is ***');
  expect(story.results).not.toContain('canary-password');
});
