import { mkdir, readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { git, gitPaths, tryGit } from './git.js';

/** Makes a repository of its own at `folder`, with no remote and no credential, from commits in `source`. */
export async function checkOut(source: string, folder: string, commit: string, ...more: string[]): Promise<void> {
  await mkdir(folder, { recursive: true });
  await git(folder, ['init', '--quiet', '--template=', '--initial-branch=work']);
  await git(folder, ['fetch', '--quiet', '--no-tags', '--no-write-fetch-head', source, commit, ...more]);
  await git(folder, ['reset', '--quiet', '--hard', commit]);
  // An agent may commit by itself.
  await git(folder, ['config', 'user.name', 'agent']);
  await git(folder, ['config', 'user.email', 'agent@localhost']);
}

/** Puts a commit's change in a new checkout's working tree, and lists the files left with conflict markers. */
export async function carryOver(folder: string, commit: string): Promise<string[]> {
  await tryGit(folder, ['cherry-pick', '--no-commit', commit]);
  const conflicts = await gitPaths(folder, ['diff', '-z', '--name-only', '--diff-filter=U']);
  await git(folder, ['reset', '--quiet']);
  return conflicts;
}

/** Puts a commit's whole tree in a new checkout's working tree. */
export async function carryWhole(folder: string, commit: string): Promise<void> {
  await git(folder, ['read-tree', '--reset', '-u', commit]);
  await git(folder, ['reset', '--quiet']);
}

/** Makes a runner's workspace hold one commit and nothing else, with no remote and no credential. */
export async function fillWorkspace(source: string, folder: string, commit: string): Promise<void> {
  for (const name of await readdir(folder)) await rm(join(folder, name), { recursive: true, force: true });
  await checkOut(source, folder, commit);
}
