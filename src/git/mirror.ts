import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { Failure } from '../core/failure.js';
import { quote } from '../core/text.js';
import { git, type GitOptions, tryGit } from './git.js';

export interface RefUpdate {
  ref: string;
  /** Null deletes the ref. */
  commit: string | null;
  /** What the ref must be now; null if it must not exist. */
  expected: string | null;
}

/** How many commits of history `fetchLatest` brings: enough to tell a project's style of message. */
const DEPTH = 50;

/** The engine's own bare copy of the repository. It is made on first use and holds only the commits asked for. */
export class Mirror {
  private made?: Promise<unknown>;
  private fetching: Promise<unknown> = Promise.resolve();
  private readonly known = new Set<string>();
  private sparseCopy?: Mirror;
  private readonly pushed = new Set<string>();

  constructor(
    private readonly folder: string,
    private readonly url: string,
    private readonly token: () => Promise<string>,
    /** A shallow one does without old history until that is asked for. It needs a new folder that no other process uses. */
    private kind: 'whole' | 'shallow' | 'sparse' = 'whole',
  ) {}

  /** A copy to read from, which fetches bare commits. Its `git` fetches the trees and files that a command needs. */
  get sparse(): Mirror {
    return (this.sparseCopy ??= new Mirror(`${this.folder}-sparse`, this.url, this.token, 'sparse'));
  }

  async open(): Promise<string> {
    this.made ??= mkdir(this.folder, { recursive: true }).then(() =>
      git(this.folder, ['init', '--quiet', '--bare', '--template=']),
    );
    await this.made;
    return this.folder;
  }

  async git(args: readonly string[], options?: GitOptions): Promise<string> {
    const remote = this.kind === 'sparse' ? await this.credentials() : {};
    return git(await this.open(), args, { ...options, env: { ...options?.env, ...remote.env } });
  }

  /** The token goes by the environment of this one command, never by a file or an argument. */
  private async credentials(): Promise<GitOptions> {
    const basic = Buffer.from(`x-access-token:${await this.token()}`).toString('base64');
    // Nor is the remote stored: a folder that once served another server must not send it this token.
    const partial = { [`remote.${this.url}.promisor`]: 'true', [`remote.${this.url}.partialclonefilter`]: 'tree:0' };
    const settings = Object.entries({
      'http.extraheader': `Authorization: Basic ${basic}`,
      ...(this.kind === 'sparse' && partial),
    });
    const env: Record<string, string> = { GIT_CONFIG_COUNT: String(settings.length) };
    for (const [at, [key, value]] of settings.entries())
      Object.assign(env, { [`GIT_CONFIG_KEY_${at}`]: key, [`GIT_CONFIG_VALUE_${at}`]: value });
    return { env };
  }

  /** Runs a command that reads from the remote. */
  private async ask(args: readonly string[]): Promise<string> {
    const { ok, stdout, stderr } = await tryGit(await this.open(), args, await this.credentials());
    if (!ok) throw new Failure('interrupted', `git could not read the repository: ${quote(stderr, 300)}.`);
    return stdout;
  }

  /** Makes sure of commits and their whole history. */
  fetch(...commits: string[]): Promise<void> {
    return this.inTurn(async () => {
      if (this.kind === 'shallow') {
        if (existsSync(join(this.folder, 'shallow'))) await this.download([...this.known], '--unshallow');
        this.kind = 'whole';
      }
      await this.download(this.unknown(commits));
    });
  }

  /** Makes sure of a commit with its files, and of the latest commits before it. */
  fetchLatest(commit: string): Promise<void> {
    return this.inTurn(() =>
      this.download(this.unknown([commit]), ...(this.kind === 'shallow' ? [`--depth=${DEPTH}`] : [])),
    );
  }

  /** Such a commit can be pushed again without a fetch. */
  hasPushed(commit: string): boolean {
    return this.pushed.has(commit);
  }

  private unknown(commits: readonly string[]): string[] {
    return [...new Set(commits)].filter((commit) => !this.known.has(commit));
  }

  /** Fetches take turns, since two may want the same ref. */
  private inTurn(fetch: () => Promise<void>): Promise<void> {
    const turn = this.fetching.then(fetch);
    this.fetching = turn.catch(() => undefined);
    return turn;
  }

  private async download(commits: readonly string[], ...options: string[]): Promise<void> {
    if (commits.length === 0) return;
    // git downloads only what it lacks. The refs tell the next fetch what we have.
    const refspecs = commits.map((commit) => `${commit}:refs/seen/${commit}`);
    await this.ask(['fetch', '--quiet', '--no-tags', '--no-write-fetch-head', ...options, this.url, ...refspecs]);
    for (const commit of commits) this.known.add(commit);
  }

  /** The remote's refs under some prefixes. */
  async list(prefixes: readonly string[]): Promise<{ ref: string; commit: string }[]> {
    const listing = await this.ask(['ls-remote', this.url, ...prefixes.map((prefix) => `${prefix}*`)]);
    return [...listing.matchAll(/^(\w+)\t(.+)$/gm)].map(([, commit = '', ref = '']) => ({ ref, commit }));
  }

  /** Moves refs, each only from the commit that it is expected at. One that is already in place counts as moved. */
  async push(...updates: RefUpdate[]): Promise<void> {
    const leases = updates.map(({ ref, expected }) => `--force-with-lease=${ref}:${expected ?? ''}`);
    const refspecs = updates.map(({ ref, commit }) => `${commit ?? ''}:${ref}`);
    const { ok, stdout, stderr } = await tryGit(
      await this.open(),
      ['push', '--porcelain', ...leases, this.url, ...refspecs],
      await this.credentials(),
    );
    if (ok) {
      for (const { commit } of updates) if (commit) this.pushed.add(commit);
      return;
    }
    const [, ref = '', why] = /^!\t\S*:(\S+)\t(.*)$/m.exec(stdout) ?? [];
    if (why === undefined) {
      throw new Failure(
        /error: 40[13]|Authentication failed/.test(stderr) ? 'unavailable' : 'interrupted',
        `git could not push: ${quote(stderr, 300)}.`,
        'Check that the token has `contents: write`.',
      );
    }
    if (/stale info|cannot lock|failed to update ref|incorrect old value|already exists/.test(why)) {
      throw new Failure('changed', `${quote(ref)} moved while we were pushing to it.`);
    }
    // GitHub's own trouble, in the form of a refusal. The last is its check for changed workflows, which may time out.
    if (/\((failure|failed|Internal Server Error)\)|remote failure|due to timeout/.test(why))
      throw new Failure('interrupted', `GitHub could not take the push to ${quote(ref)}: ${quote(why, 300)}.`);
    throw new Failure(
      'refused',
      `GitHub refused the push to ${quote(ref)}: ${quote(why, 300)}.`,
      /without `?workflows?`? (permission|scope)/.test(why)
        ? 'Use a GitHub App with `workflows: write`, or a classic token with the `workflow` scope.'
        : 'Let the token past that rule, or push it by hand.',
    );
  }
}
