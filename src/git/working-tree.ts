import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { explain, Failure } from '../core/failure.js';
import type { File, Files } from '../core/proof/files.js';
import { quote } from '../core/text.js';
import { gitPaths, tryGit } from './git.js';

export interface WorkingTree {
  root: string;
  files: Files;
  /** The remote's default branch as the clone last knew it, or else the one that is checked out. */
  branch: string;
}

/** A clone's files as they are on disk, even before its first commit. Only those that `wanted` picks get their text. */
export async function readWorkingTree(cwd: string, wanted: (path: string) => boolean): Promise<WorkingTree> {
  const top = await tryGit(cwd, ['rev-parse', '--show-toplevel']);
  if (!top.ok) throw new Failure('input', 'This folder is not a git clone.', 'Run it in one, or run `git init` first.');
  const root = top.stdout.replace(/\n$/, '');
  const listings = await Promise.all([
    gitPaths(root, ['ls-files', '-z', '--cached', '--others', '--exclude-standard']),
    // An ignored file is still one that must not be overwritten.
    gitPaths(root, ['ls-files', '-z', '--others', '--', '.plate', '.github']),
  ]);
  const deleted = new Set(await gitPaths(root, ['ls-files', '-z', '--deleted']));
  const files = new Map<string, File>();
  for (const path of new Set(listings.flat())) {
    if (deleted.has(path)) continue;
    const text = wanted(path)
      ? await readFile(join(root, path), 'utf8').catch((error: unknown) => {
          throw new Failure(
            'input',
            `${quote(path)} cannot be read: ${quote(explain(error))}.`,
            'Make it a readable file.',
          );
        })
      : undefined;
    files.set(path, { mode: '100644', text });
  }
  const named = async (ref: string): Promise<string> =>
    (await tryGit(root, ['symbolic-ref', '--quiet', ref])).stdout
      .trim()
      .replace(/^refs\/(heads|remotes\/origin)\//, '');
  return { root, files, branch: (await named('refs/remotes/origin/HEAD')) || (await named('HEAD')) || 'main' };
}

/** Those of some paths that are not yet committed as they are. */
export async function uncommitted(root: string, paths: readonly string[]): Promise<string[]> {
  const entries = await gitPaths(root, [
    '--no-optional-locks',
    'status',
    '--porcelain',
    '-z',
    '--no-renames',
    '-uall',
    '--ignored',
    '--',
    ...paths,
  ]);
  return entries.map((entry) => entry.slice(3));
}
