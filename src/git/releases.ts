import { dayOf } from '../core/time.js';
import type { Mirror } from './mirror.js';

export interface Release {
  tag: string;
  commit: string;
  /** Of its commit, in UTC. */
  day: string;
}

export interface Changes {
  commits: number;
  /** The newest first-parent commits'. */
  subjects: string[];
  paths: string[];
}

const MOST_SEARCHED = 50_000;
const MOST_SUBJECTS = 20;

/** The newest tag in a commit's history that looks like a version. A moving one such as `nightly` is no release. */
export async function lastRelease({ sparse: mirror }: Mirror, head: string): Promise<Release | undefined> {
  // An annotated tag is listed twice: as itself, then as the commit that it names.
  const listed = (await mirror.list(['refs/tags/'])).map(
    ({ ref, commit }) => [ref.replace(/^refs\/tags\/|\^\{\}$/g, ''), commit] as const,
  );
  // Of `v2`, `v2.1.0-rc.1` and `v2.1.0` on one commit, the last is its name.
  const rank = (tag: string): number => (/\d\.\d/.test(tag) ? (/\.\d+$/.test(tag) && !/\d-/.test(tag) ? 2 : 1) : 0);
  const versions = [...new Map(listed)]
    .filter(([tag]) => /\d[.-]\d|(^|\W)v\d/i.test(tag))
    .sort(([a], [b]) => rank(a) - rank(b) || a.localeCompare(b, 'en', { numeric: true }));
  if (versions.length === 0) return undefined;
  const tags = new Map(versions.map(([tag, commit]) => [commit, tag]));
  await mirror.fetch(head);
  const history = await mirror.git(['rev-list', '--date-order', '--timestamp', `--max-count=${MOST_SEARCHED}`, head]);
  for (const [, seconds, commit = ''] of history.matchAll(/^(\d+) (\w+)$/gm)) {
    const tag = tags.get(commit);
    if (tag) return { tag, commit, day: dayOf(new Date(Number(seconds) * 1000).toISOString()) };
  }
  return undefined;
}

export async function changesSince({ sparse: mirror }: Mirror, { commit }: Release, head: string): Promise<Changes> {
  const range = `${commit}..${head}`;
  const [commits, subjects, paths] = await Promise.all([
    mirror.git(['rev-list', '--count', '--no-merges', range]),
    mirror.git(['log', '--first-parent', `--max-count=${MOST_SUBJECTS}`, '--format=%s', range]),
    mirror.git(['diff-tree', '-r', '--name-only', '-z', commit, head]),
  ]);
  return {
    commits: Number(commits),
    subjects: subjects.split('\n').filter(Boolean),
    paths: paths.split('\0').filter(Boolean),
  };
}
