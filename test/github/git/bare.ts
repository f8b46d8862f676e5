import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import {
  existsSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmdirSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { deflateSync, inflateSync } from 'node:zlib';
import { formatCommit, formatTree, parseCommit, parseTree, type Commit, type TreeEntry } from './formats.js';

export const NO_SHA = '0'.repeat(40);

export interface GitObject {
  type: 'blob' | 'tree' | 'commit' | 'tag';
  content: Buffer;
}

const CONFIG = `[core]
  repositoryformatversion = 0
  bare = true
  fsync = none
[gc]
  auto = 0
[receive]
  autogc = false
[pack]
  threads = 1
[uploadpack]
  allowFilter = true
  allowAnySHA1InWant = true
[http]
  receivepack = true
`;

/**
 * A real bare repository. Its objects and refs are all kept loose, so that the API can read and write them without
 * spawning git. Nothing else may write to it.
 */
export class BareRepository {
  readonly refs = new Map<string, string>();
  private readonly remembered = new Map<string, unknown>();

  /** A fork shares its parent's objects, as on GitHub. */
  constructor(
    readonly directory: string,
    defaultBranch: string,
    parent?: BareRepository,
  ) {
    mkdirSync(join(directory, 'refs/heads'), { recursive: true });
    if (parent) symlinkSync(join(parent.directory, 'objects'), join(directory, 'objects'));
    else mkdirSync(join(directory, 'objects'));
    writeFileSync(join(directory, 'config'), CONFIG);
    writeFileSync(join(directory, 'HEAD'), `ref: refs/heads/${defaultBranch}\n`);
  }

  /** Leaves out the user's own git configuration. */
  get environment(): NodeJS.ProcessEnv {
    return { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: '1', GIT_DIR: this.directory, LC_ALL: 'C' };
  }

  run(args: string[], options: { input?: Buffer; env?: NodeJS.ProcessEnv; cwd?: string } = {}) {
    const env = { ...this.environment, ...options.env };
    const result = spawnSync('git', args, { cwd: this.directory, ...options, env, maxBuffer: Infinity });
    if (result.status === null) throw result.error ?? new Error(`git ${args[0]} was killed by ${result.signal}.`);
    return { status: result.status, stdout: result.stdout, stderr: result.stderr.toString() };
  }

  /** For what follows from object ids alone, and so never goes stale. */
  remember<T>(key: string, compute: () => T): T {
    if (!this.remembered.has(key)) this.remembered.set(key, compute());
    return this.remembered.get(key) as T;
  }

  /** `undefined` deletes it. */
  setRef(name: string, sha: string | undefined): void {
    const path = join(this.directory, name);
    if (!sha && !this.refs.has(name)) return;
    if (sha === undefined) {
      this.refs.delete(name);
      rmSync(path, { force: true });
      // An empty folder would be in the way of a later ref with its name.
      for (let folder = dirname(name); folder.split('/').length > 2; folder = dirname(folder)) {
        const used = [...this.refs.keys()].some((other) => other.startsWith(`${folder}/`));
        if (!used && existsSync(join(this.directory, folder))) rmdirSync(join(this.directory, folder));
      }
    } else {
      this.refs.set(name, sha);
      this.replace(path, `${sha}\n`);
    }
  }

  typeOf(sha: string): GitObject['type'] | undefined {
    return /^[0-9a-f]{40}$/.test(sha) && existsSync(this.pathOf(sha)) ? this.read(sha).type : undefined;
  }

  read(sha: string): GitObject {
    return this.remember(sha, () => {
      const raw = inflateSync(readFileSync(this.pathOf(sha)));
      const type = raw.toString('latin1', 0, raw.indexOf(' ')) as GitObject['type'];
      return { type, content: raw.subarray(raw.indexOf(0) + 1) };
    });
  }

  /** Follows annotated tags. */
  peel(sha: string): string {
    const { type, content } = this.read(sha);
    return type === 'tag' ? this.peel(content.toString('latin1', 7, 47)) : sha;
  }

  blob(sha: string): Buffer {
    return this.read(sha).content;
  }

  tree(sha: string): TreeEntry[] {
    return this.remember(`tree ${sha}`, () => parseTree(this.read(sha).content));
  }

  commit(sha: string): Commit {
    return this.remember(`commit ${sha}`, () => parseCommit(sha, this.read(sha).content.toString()));
  }

  write(type: GitObject['type'], content: Buffer): string {
    const raw = Buffer.concat([Buffer.from(`${type} ${content.length}\0`), content]);
    const sha = createHash('sha1').update(raw).digest('hex');
    if (!existsSync(this.pathOf(sha))) this.replace(this.pathOf(sha), deflateSync(raw));
    return sha;
  }

  writeTree(entries: TreeEntry[]): string {
    return this.write('tree', formatTree(entries));
  }

  writeCommit(commit: Omit<Commit, 'sha'>): string {
    return this.write('commit', Buffer.from(formatCommit(commit)));
  }

  private pathOf(sha: string): string {
    return join(this.directory, 'objects', sha.slice(0, 2), sha.slice(2));
  }

  /** A fetch may be reading at the same moment. */
  private replace(path: string, content: string | Buffer): void {
    const draft = join(this.directory, 'draft');
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(draft, content);
    renameSync(draft, path);
  }
}
