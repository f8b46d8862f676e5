import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Failure } from '../core/failure.js';
import { gitPaths, tryGit } from './git.js';
import { Recorder } from './recorder.js';

/** The `.git` folder of the clone that `cwd` is in, shared by its worktrees. */
export async function gitFolderOf(cwd: string): Promise<string> {
  const { ok, stdout } = await tryGit(cwd, ['rev-parse', '--path-format=absolute', '--git-common-dir']);
  if (!ok) throw new Failure('input', 'This folder is not a git clone.', 'Run `plate` in a clone of the repository.');
  return stdout.trim();
}

/** Someone's own working tree. */
export interface Clone {
  root: string;
  gitFolder: string;
  head: string;
}

export async function findClone(cwd: string): Promise<Clone> {
  const gitFolder = await gitFolderOf(cwd);
  const { ok, stdout } = await tryGit(cwd, ['rev-parse', '--show-toplevel', 'HEAD']);
  const [root, head] = stdout.split('\n');
  if (!ok || !root || !head) throw new Failure('input', 'This clone has no commit checked out.', 'Make one first.');
  return { root, gitFolder, head };
}

/** Reads a clone's working tree through a repository at `folder`, and leaves its index and objects alone. */
export async function recordClone({ root, gitFolder, head }: Clone, folder: string): Promise<Recorder> {
  const recorder = await Recorder.open(gitFolder, folder, root, head);
  await recorder.ignore([await readFile(join(gitFolder, 'info/exclude'), 'utf8').catch(() => '')]);
  return recorder;
}

/** The untracked folders in which package managers have installed a project's dependencies. */
export async function dependencyFolders({ root }: Clone): Promise<string[]> {
  const untracked = await gitPaths(root, ['ls-files', '-z', '--others', '--directory']);
  return untracked.filter((path) => /(^|\/)(node_modules|vendor)\/$/.test(path));
}
