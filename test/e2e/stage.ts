import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFailed, onTestFinished } from 'vitest';
import type { Feature } from '../demo/epic.js';
import { inspect } from '../demo/outcome.js';
import { openShop, playCi, type ShopOptions } from '../demo/shop.js';
import type { LocalGitHub } from '../github/index.js';
import { type ActOptions, copyRelease } from './act.js';
import { Gates } from './gates.js';
import { Runner } from './runner.js';

export interface StageOptions extends Omit<ShopOptions, 'agent'> {
  /** The repository's Actions secrets and variables, and the runner's environment. */
  configure?: (github: LocalGitHub) => Pick<ActOptions, 'secrets' | 'vars' | 'env'>;
}

export interface Stage {
  github: LocalGitHub;
  runner: Runner;
  gates: Gates;
  features: readonly Feature[];
}

/** The demo's shop with a runner and CI attached, until the current test ends. */
export async function setStage({ configure, ...shop }: StageOptions): Promise<Stage> {
  const { features } = shop;
  const folder = mkdtempSync(join(tmpdir(), 'plate-e2e-'));
  const release = copyRelease(join(folder, 'release'));
  const gates = new Gates(join(folder, 'gates'));
  const github = await openShop({ ...shop, agent: gates.agent });
  const runner = new Runner(github, { folder, release, ...configure?.(github) });
  const stopCi = playCi(github);

  onTestFailed(() => console.error(runner.transcript.join('\n')));
  onTestFinished(async () => {
    gates.remove();
    await runner.stop();
    await stopCi();
    await github.stop().finally(() => rmSync(folder, { recursive: true, force: true, maxRetries: 10 }));
  });
  return { github, runner, gates, features };
}

/** How every story ends: the Epic is merged, each Trace was paid for once, and the nightly run writes nothing. */
export async function expectDelivered({ github, runner, gates, features }: Stage): Promise<void> {
  expect((await inspect(github, features)).shortfalls).toEqual([]);
  const traces = features.flatMap((feature) => feature.traces);
  expect(traces.map(({ number }) => gates.starts(number))).toEqual(traces.map(() => 1));

  github.traffic.reset();
  const nightly = github.actions.schedule();
  await runner.settle();
  expect(nightly.map((run) => run.conclusion)).toEqual(['success']);
  expect(github.traffic.counts.requests).toBeGreaterThan(0);
  expect(github.traffic.writes).toEqual([]);
}
