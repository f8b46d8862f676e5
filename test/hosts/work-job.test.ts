import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { folderWith } from '../confinement/rig/folders.js';
import { npmRegistry } from '../confinement/rig/registries.js';
import { Story } from '../scenarios/story.js';
import { action } from './programs.js';

/** A work job that has been given #10, on a runner whose npm registry is on loopback. */
async function workJob(engine: object) {
  const story = await Story.begin({
    features: [{ number: 2, traces: [10] }],
    files: { '.github/workflows/autonomy.yml': 'on: workflow_dispatch' },
    engine,
  });
  const { actions, writer } = story.github;
  writer.dispatch('autonomy.yml');
  const run = actions.queued().at(-1)!;
  const registry = await npmRegistry({ 'our-codex': '' }, { token: 'registry-token' });
  const machine = { HOME: folderWith({ '.npmrc': registry.npmrc }), RUNNER_TOOL_CACHE: folderWith() };
  const workspace = folderWith({ 'left-by-another-job': '' });
  const { outputs } = await action(story, { command: 'tick' }, actions.environment(run));
  const [{ name, order }] = outputs.matrix;
  const job = actions.startJob(run, { name: `autonomy / ${name} / work` });
  const env = { ...job.environment, ...machine, GITHUB_WORKSPACE: workspace, RUNNER_TEMP: folderWith() };
  const step = (inputs: object) => action(story, { order, 'model-key': 'a-model-key', ...inputs }, env);
  return { story, job, registry, workspace, step, tools: join(machine.RUNNER_TOOL_CACHE, 'plate') };
}

it("caches the agent's install, and gives the setup action the default branch alone", async () => {
  const { registry, workspace, step, tools } = await workJob({
    agent: 'codex',
    agent_package: 'our-codex',
    agent_version: '1.0.0',
  });
  expect((await step({ command: 'prepare' })).code).toBe(0);
  expect(['.plate', 'left-by-another-job'].map((path) => existsSync(join(workspace, path)))).toEqual([true, false]);
  const downloads = registry.requests.length;
  expect(downloads).toBeGreaterThan(0);

  rmSync(tools, { recursive: true });
  expect((await step({ command: 'prepare' })).stdout).toContain('Cache restored successfully');
  expect(registry.requests).toHaveLength(downloads);
});

it.each([
  ['a failed install', { agent: 'codex' }, {}, /Could not install @openai\/codex.*npm's access/],
  ['a failed setup action', {}, { 'setup-outcome': 'failure' }, /The setup action failed.*plate-setup/],
])('hands in %s as a fault, which costs nothing and waits', async (_, engine, inputs, wait) => {
  const { story, job, step } = await workJob(engine);
  expect((await step({ command: 'work', ...inputs })).code).toBe(0);
  job.complete();
  await story.run();
  expect(story.waits).toMatch(wait);
  expect(story.ledger.items[10]).toMatchObject({ attempts: 0, tokens: 0 });
  await story.expectAtRest();
});
