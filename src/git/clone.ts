import { Failure } from '../core/failure.js';
import { tryGit } from './git.js';

/** The `.git` folder of the clone that `cwd` is in, shared by its worktrees. */
export async function gitFolderOf(cwd: string): Promise<string> {
  const { ok, stdout } = await tryGit(cwd, ['rev-parse', '--path-format=absolute', '--git-common-dir']);
  if (!ok) throw new Failure('input', 'This folder is not a git clone.', 'Run `plate` in a clone of the repository.');
  return stdout.trim();
}

/** `owner/name`, from the clone's `origin`. */
export async function originOf(cwd: string): Promise<string | undefined> {
  const { stdout } = await tryGit(cwd, ['config', 'remote.origin.url']);
  return /[:/]([\w.-]+\/[\w.-]+?)(?:\.git)?\/?$/.exec(stdout.trim())?.[1];
}
