import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { LocalGitHub } from '../github/index.js';
import { TEMPLATE, textOf } from '../workflows/files.js';
import { issuesOf } from './epic.js';
import type { Feature } from './epic.js';

const PROJECT = fileURLToPath(new URL('project', import.meta.url));

/** A shell command that runs a script with arguments, whatever their paths hold. */
export const nodeCommand = (script: URL, ...args: string[]): string =>
  ['node', ...[fileURLToPath(script), ...args].map((word) => `'${word.replaceAll("'", `'\\''`)}'`)].join(' ');

export const SCRIPTED_AGENT = nodeCommand(new URL('agent.mjs', import.meta.url));

export interface ShopOptions {
  features: readonly Feature[];
  agent?: string;
  /** The text of .github/workflows/autonomy.yml; the shipped template by default. */
  workflow?: string;
  /** Merged into that section of `.plate`, and into the project. */
  engine?: object;
  files?: Record<string, string>;
}

/** A local GitHub that holds the sample project, set up for autonomy, and its Epic, filed but not yet approved. */
export async function openShop(options: ShopOptions): Promise<LocalGitHub> {
  const { features, agent = SCRIPTED_AGENT, workflow = textOf(TEMPLATE) } = options;
  const plate = {
    version: '1.2',
    autonomy: {
      enabled: true,
      schedules_enabled: false,
      risk_tolerance: 'medium',
      token_budget: { daily: 5_000_000, per_cycle: 2_000_000 },
    },
    engine: { agent: { command: agent }, test: 'npm test', confine: false, ...options.engine },
  };
  const github = await LocalGitHub.start({
    files: {
      ...projectFiles(),
      ...options.files,
      '.plate': JSON.stringify(plate, null, 2),
      '.github/workflows/autonomy.yml': workflow,
    },
  });
  fileEpic(github, features);
  return github;
}

/** Runs the project's real tests for each run of its CI workflow. */
export function playCi(github: LocalGitHub, onResult: (branch: string, conclusion: string) => void = () => {}) {
  const playing: Promise<void>[] = [];
  const stop = github.actions.onQueued((run) => {
    if (run.name !== 'CI') return;
    const played = github.actions.play(run, { command: 'npm test' });
    playing.push(played.then(({ conclusion }) => onResult(run.headBranch, conclusion)));
  });
  return async (): Promise<void> => {
    stop();
    await Promise.all(playing);
  };
}

export function projectFiles(): Record<string, string> {
  const paths = readdirSync(PROJECT, { recursive: true, encoding: 'utf8' });
  const files = paths.filter((path) => statSync(join(PROJECT, path)).isFile());
  return Object.fromEntries(files.map((path) => [path, readFileSync(join(PROJECT, path), 'utf8')]));
}

export function fileEpic({ writer }: LocalGitHub, features: readonly Feature[]): void {
  for (const { number, label, ...issue } of issuesOf(features)) {
    // Closed issues use up the numbers in between.
    while (writer.issues().length < number - 1) {
      writer.updateIssue(writer.createIssue({ title: 'Earlier work' }).number, { state: 'closed' });
    }
    writer.createIssue({ ...issue, labels: [label] });
  }
}
