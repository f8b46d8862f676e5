import { execFileSync } from 'node:child_process';
import { describe, expect } from 'vitest';
import type { FeatureSketch } from '../epics.js';
import { type Setting, Story } from '../story.js';

export const trunk = (...traces: FeatureSketch['traces']): FeatureSketch[] => [
  { number: 2, traces, delivery: 'trunk' },
];

export interface Flavour {
  native: boolean;
  begin: (setting: Setting) => Promise<Story>;
  /** A story whose pull requests are all open and green, and stay so until `release` gives them their review. */
  stacked: (setting: Setting) => Promise<{ story: Story; release: () => void }>;
}

/** Runs the same scenarios with GitHub's native stacks and without. */
export function inBothFlavours(scenarios: (flavour: Flavour) => void): void {
  describe.each([
    ['native', true],
    ['plain', false],
  ])('%s', (_, native) => {
    const begin = (setting: Setting) => Story.begin({ ...setting, nativeStacks: native });
    const stacked = async (setting: Setting) => {
      const story = await begin(setting);
      const release = story.github.protect({ requiredReviews: 1, bypass: ['admin'] });
      await story.run();
      return { story, release };
    };
    scenarios({ native, begin, stacked });
  });
}

export function git(story: Story, ...args: string[]): string[] {
  const options = { cwd: story.github.git.directory, encoding: 'utf8' } as const;
  return execFileSync('git', args, options).split('\n').filter(Boolean);
}

/** The unmerged members of each native stack, by issue. */
export function nativeStacks(story: Story): number[][] {
  return story.github.writer
    .rest('GET /repos/{owner}/{repo}/stacks')
    .map((stack) =>
      stack.pull_requests.filter((pull) => !pull.merged_at).map(({ head }) => Number(/\d+/.exec(head.ref))),
    )
    .filter((members) => members.length > 0);
}

/** A person's commit, with a file of its own unless others are given. */
export function pushTo(
  story: Story,
  issue: number,
  files: Record<string, string> = { [`notes/${issue}.md`]: 'Mine.' },
) {
  return story.github.writer.commit(story.pull(issue).head.ref, files, { message: `By hand on ${issue}` });
}

interface Outcome {
  /** Each was added by exactly one commit in the target's whole history. */
  once: number[];
  /** No commit in that history has their files. */
  never?: number[];
  /** Those whose branches got a commit by `pushTo`, which must be there once, in its author's name. */
  byHand?: number[];
  target?: string;
}

/** Judges a finished story from git. */
export async function expectLanded(story: Story, { once, never = [], byHand = [], target = 'HEAD' }: Outcome) {
  const { writer } = story.github;
  expect({
    waits: story.waits,
    open: [...writer.issues('open'), ...writer.pulls('open')].map(({ number }) => number),
  }).toEqual({ waits: '', open: [] });
  const adding = (trace: number) =>
    git(
      story,
      'log',
      '--full-history',
      '--no-merges',
      '--diff-filter=A',
      '--format=%H',
      target,
      '--',
      `src/t${trace}.mjs`,
    );
  for (const trace of once) {
    expect(adding(trace), `the commits that add #${trace}`).toHaveLength(1);
    expect(writer.file(`src/t${trace}.mjs`, target)).toContain(`value = ${trace}`);
  }
  for (const trace of never) expect(adding(trace), `the commits that add #${trace}`).toEqual([]);
  const people = git(story, 'log', '--no-merges', '--author=writer', '--grep=^By hand', '--format=%s', target);
  expect(people.sort()).toEqual(byHand.map((issue) => `By hand on ${issue}`));
  await story.expectAtRest();
}

export const verifications = (story: Story) => story.log.filter((line) => line.startsWith('Started testing'));
