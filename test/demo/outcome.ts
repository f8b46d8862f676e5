import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { LocalGitHub } from '../github/index.js';
import { issuesOf } from './epic.js';
import type { Feature } from './epic.js';
import { clone, runProgram } from './programs.js';

export interface Outcome {
  /** Empty when the Epic was delivered in full. */
  shortfalls: string[];
  /** The tests that pass in a fresh clone. */
  passed: string[];
  /** That clone's history, as git draws it. */
  history: string;
}

export const pullsFor = ({ writer }: LocalGitHub, issue: number) =>
  writer.pulls().filter(({ head }) => new RegExp(`^(trace|feature)/${issue}-`).test(head.ref));

/** Judges the delivery from GitHub and a fresh clone alone, never from what the engine said. */
export async function inspect(github: LocalGitHub, features: readonly Feature[]): Promise<Outcome> {
  const cwd = mkdtempSync(join(tmpdir(), 'plate-outcome-'));
  try {
    await clone(github, cwd);
    const tests = await runProgram('node', ['--test', '--test-reporter=tap'], { cwd });
    const passed = [...tests.output.matchAll(/^ *ok \d+ - (.*)$/gm)].map(([, name = '']) => name);
    const untested = features
      .flatMap(({ traces }) => traces)
      .filter(({ scenario }) => !passed.some((name) => name.toLowerCase().includes(scenario.toLowerCase())));
    const shortfalls = [
      ...(tests.ok ? [] : ['The tests fail on main.']),
      ...untested.map(({ scenario }) => `No test on main passes for "${scenario}".`),
      ...issueShortfalls(github, features),
      ...(await stackShortfalls(github, features, cwd)),
    ];
    const history = await runProgram('git', ['log', '--graph', '--topo-order', '--format=%s'], { cwd });
    return { shortfalls, passed, history: history.output };
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}

function* issueShortfalls(github: LocalGitHub, features: readonly Feature[]): Generator<string> {
  for (const { number, label } of issuesOf(features)) {
    if (github.writer.issue(number).state_reason !== 'completed') yield `#${number} is not closed as completed.`;
    if (label === 'epic') continue;
    const pulls = pullsFor(github, number);
    if (pulls.length !== 1 || !pulls[0]?.merged_at) yield `#${number} does not have exactly one pull request, merged.`;
    for (const wanted of label === 'trace' ? ['implemented', 'verified'] : []) {
      if (!github.writer.labels(number).includes(wanted)) yield `#${number} is not labelled ${wanted}.`;
    }
  }
  for (const { number } of features) {
    const head = pullsFor(github, number)[0]?.head.sha;
    const runs = github.actions.runs({ workflow: 'CI' }).filter((run) => run.headSha === head);
    if (!runs.some((run) => run.conclusion === 'success')) yield `CI never passed on the head of #${number}.`;
  }
}

/** Each Trace must sit on the one before it, and the last must be on main. */
async function stackShortfalls(github: LocalGitHub, features: readonly Feature[], cwd: string): Promise<string[]> {
  const shortfalls = [];
  for (const { traces } of features) {
    const heads = traces.map(({ number }) => pullsFor(github, number)[0]?.head.sha ?? 'missing');
    for (const [index, head] of heads.entries()) {
      const { ok } = await runProgram('git', ['merge-base', '--is-ancestor', head, heads[index + 1] ?? 'HEAD'], {
        cwd,
      });
      const above = traces[index + 1];
      if (!ok) shortfalls.push(`#${traces[index]?.number} is not beneath ${above ? `#${above.number}` : 'main'}.`);
    }
  }
  return shortfalls;
}
