import type { BareRepository } from './bare.js';
import { mergeBases } from './history.js';

export interface FileDiff {
  path: string;
  previousPath?: string;
  status: 'added' | 'removed' | 'modified' | 'renamed' | 'changed';
  sha: string;
  additions: number;
  deletions: number;
  patch?: string;
}

const STATUSES: Record<string, FileDiff['status']> = {
  A: 'added',
  D: 'removed',
  M: 'modified',
  R: 'renamed',
  T: 'changed',
};

/** `base...head`: what the head changed since the two parted. */
export function diffSinceMergeBase(git: BareRepository, base: string, head: string): FileDiff[] {
  return diffCommits(git, mergeBases(git, base, head)[0], head);
}

export function diffCommits(git: BareRepository, from: string | undefined, to: string): FileDiff[] {
  const trees = [from ? git.commit(from).tree : git.writeTree([]), git.commit(to).tree];
  if (trees[0] === trees[1]) return [];
  return git.remember(`diff ${trees.join(' ')}`, () => {
    const { status, stdout, stderr } = git.run(['diff-tree', '-r', '-M', '-z', '--raw', '--patch', ...trees]);
    if (status !== 0) throw new Error(`git diff-tree failed: ${stderr}`);
    return parseDiff(stdout.toString());
  });
}

function parseDiff(output: string): FileDiff[] {
  const boundary = output.indexOf('\0\0');
  const fields = output.slice(0, boundary).split('\0');
  const patches = output.slice(boundary + 2).split(/^(?=diff --git )/m);
  const files: FileDiff[] = [];
  let field = 0;
  const next = () => fields[field++] ?? '';
  for (let section = 0; field < fields.length;) {
    const [, , before = '', after = '', change = ''] = next().split(' ');
    const status = STATUSES[change.charAt(0)] ?? 'modified';
    const previousPath = status === 'renamed' ? next() : undefined;
    // A file that changes type is printed as a deletion and an addition.
    const sections = patches.slice(section, (section += status === 'changed' ? 2 : 1));
    const patch = sections
      .map((text) => /^@@[^]*/m.exec(text)?.[0] ?? '')
      .join('')
      .replace(/\n$/, '');
    const count = (sign: string) => patch.split('\n').filter((line) => line.startsWith(sign)).length;
    const sha = status === 'removed' ? before : after;
    files.push({
      path: next(),
      previousPath,
      status,
      sha,
      additions: count('+'),
      deletions: count('-'),
      patch: patch || undefined,
    });
  }
  return files;
}
