import { appendFile, mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { BUNDLE_REF } from '../core/work/result.js';
import { git, type GitOptions, gitPaths, tryGit } from './git.js';

/** What installing and testing leave behind, in a repository too new to have a `.gitignore`. */
const LITTER = ['node_modules/', '__pycache__/', '.pytest_cache/', '.venv/'];

/**
 * Reads a checkout's files through a repository outside it.
 * The checkout's own `.git` is the agent's, so nothing in it is read, and no setting or hook in it runs.
 */
export class Recorder {
  private constructor(
    readonly folder: string,
    readonly checkout: string,
    private readonly base: string,
  ) {}

  static async open(source: string, folder: string, checkout: string, base: string): Promise<Recorder> {
    await mkdir(join(folder, 'info'), { recursive: true });
    await git(folder, ['init', '--quiet', '--bare', '--template=']);
    await writeFile(join(folder, 'objects/info/alternates'), join(source, 'objects'));
    await git(folder, ['read-tree', base]);
    const recorder = new Recorder(folder, checkout, base);
    await recorder.ignore(LITTER);
    return recorder;
  }

  private get over(): GitOptions {
    return { env: { GIT_DIR: this.folder, GIT_WORK_TREE: this.checkout } };
  }

  private list(...flags: string[]): Promise<string[]> {
    return gitPaths(this.checkout, ['ls-files', '-z', '--exclude-standard', ...flags], this.over);
  }

  /** The tree of the checkout as it is now, less repositories inside it: git would run their settings to look into them. */
  async capture(): Promise<string> {
    const [staged, others] = await Promise.all([this.list('--stage'), this.list('--others')]);
    const nested = [
      ...staged.flatMap((entry) => /^160000 [^\t]*\t(.*)$/s.exec(entry)?.[1] ?? []),
      ...others.filter((path) => path.endsWith('/')).map((path) => path.slice(0, -1)),
    ];
    const input = ['.', ...nested.map((path) => `:(exclude,literal)${path}`)].join('\0');
    await git(this.checkout, ['add', '--all', '--pathspec-from-file=-', '--pathspec-file-nul'], {
      ...this.over,
      input,
    });
    return git(this.checkout, ['write-tree'], this.over);
  }

  /** Leaves new files that match some `.gitignore` lines out of later captures. */
  ignore(patterns: readonly string[]): Promise<void> {
    return appendFile(join(this.folder, 'info/exclude'), patterns.map((pattern) => `${pattern}\n`).join(''));
  }

  /** The same for what has appeared since the last capture, such as what a setup installed, or for those files that `pick` returns. */
  async ignoreNewFiles(pick?: (paths: string[]) => string[]): Promise<void> {
    const paths = pick
      ? pick(await this.list('--others'))
      : await this.list('--others', '--directory', '--no-empty-directory');
    await this.ignore(paths.map((path) => `/${path.replace(/[\\*?[]/g, '\\$&')}`));
  }

  changed(tree: string): Promise<string[]> {
    return gitPaths(this.folder, ['diff-tree', '-r', '-z', '--no-renames', '--name-only', this.base, tree]);
  }

  /** For reading, not for applying: every file is shown as text. */
  patch(tree: string): Promise<string> {
    return git(this.folder, ['diff-tree', '-p', '--text', '--unified=0', this.base, tree]);
  }

  async writePatch(tree: string, file: string): Promise<void> {
    await git(this.folder, ['diff-tree', '-p', '--binary', `--output=${file}`, this.base, tree]);
  }

  /** Applies all of a patch file to the checkout, or none of it. */
  async apply(file: string): Promise<boolean> {
    return (await tryGit(this.checkout, ['apply', '--whitespace=nowarn', file], this.over)).ok;
  }

  /** Whether any of some paths still holds conflict markers in a tree. */
  async unresolved(tree: string, paths: readonly string[]): Promise<boolean> {
    return (
      paths.length > 0 &&
      (await tryGit(this.folder, ['--literal-pathspecs', 'grep', '-qE', '^(<{7}|>{7}) ', tree, '--', ...paths])).ok
    );
  }

  /** A commit of the tree, on the base unless other parents are given. */
  async commit(tree: string, parents: readonly string[] = [this.base]): Promise<string> {
    const commit = await git(this.folder, [
      'commit-tree',
      tree,
      ...parents.flatMap((one) => ['-p', one]),
      '-m',
      'Work',
    ]);
    await git(this.folder, ['update-ref', BUNDLE_REF, commit]);
    return commit;
  }

  /** Writes a bundle of one commit: the tree on the base. */
  async bundle(tree: string, file: string): Promise<void> {
    await this.commit(tree);
    await git(this.folder, ['bundle', 'create', '--quiet', file, BUNDLE_REF, `^${this.base}`]);
  }
}
