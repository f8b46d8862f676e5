import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { BUNDLE_REF } from '../core/work/result.js';
import { git, type GitOptions, gitPaths, tryGit } from './git.js';

/** Makes a repository of its own at `folder`, with no remote and no credential, from commits in `source`. */
export async function checkOut(source: string, folder: string, commit: string, ...more: string[]): Promise<void> {
  await mkdir(folder);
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

/**
 * Reads a checkout's files through a repository outside it.
 * The checkout's own `.git` is the agent's, so nothing in it is read, and no setting or hook in it runs.
 */
export class Recorder {
  private constructor(
    readonly folder: string,
    private readonly checkout: string,
    private readonly base: string,
  ) {}

  static async open(source: string, folder: string, checkout: string, base: string): Promise<Recorder> {
    await mkdir(join(folder, 'info'), { recursive: true });
    await git(folder, ['init', '--quiet', '--bare', '--template=']);
    await writeFile(join(folder, 'objects/info/alternates'), join(source, 'objects'));
    await git(folder, ['read-tree', base]);
    return new Recorder(folder, checkout, base);
  }

  private get over(): GitOptions {
    return { env: { GIT_DIR: this.folder, GIT_WORK_TREE: this.checkout } };
  }

  /** The tree of the checkout as it is now. */
  async capture(): Promise<string> {
    await git(this.checkout, ['add', '--all'], this.over);
    return git(this.checkout, ['write-tree'], this.over);
  }

  /** Leaves out of later captures whatever has appeared since the last, such as what a setup command installed. */
  async ignoreNewFiles(): Promise<void> {
    const paths = await gitPaths(
      this.checkout,
      ['ls-files', '-z', '--others', '--exclude-standard', '--directory', '--no-empty-directory'],
      this.over,
    );
    await writeFile(
      join(this.folder, 'info/exclude'),
      paths.map((path) => `/${path.replace(/[\\*?[]/g, '\\$&')}\n`).join(''),
    );
  }

  /** Which of some paths still hold conflict markers in a tree. */
  async unresolved(tree: string, paths: readonly string[]): Promise<boolean> {
    return (
      paths.length > 0 &&
      (await tryGit(this.folder, ['--literal-pathspecs', 'grep', '-qE', '^(<{7}|>{7}) ', tree, '--', ...paths])).ok
    );
  }

  /** Writes a bundle of one commit, the tree on the base, and returns that commit. */
  async bundle(tree: string, file: string): Promise<string> {
    const commit = await git(this.folder, ['commit-tree', tree, '-p', this.base, '-m', 'Result']);
    await git(this.folder, ['update-ref', BUNDLE_REF, commit]);
    await git(this.folder, ['bundle', 'create', '--quiet', file, BUNDLE_REF, `^${this.base}`]);
    return commit;
  }
}
