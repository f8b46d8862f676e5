import { randomBytes } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { vi } from 'vitest';
import { connect, type World } from '../../src/app/connect.js';
import { AUTO_MERGE } from '../../src/core/merging/candidate.js';
import { commitTree } from '../../src/git/commits.js';
import { editTree } from '../../src/git/edits.js';
import { absentOn, GitHub, LIST_LAG } from '../../src/github/client.js';
import { createDiscussion, listDiscussions } from '../../src/github/discussions.js';
import { readOpenPulls } from '../../src/github/pulls.js';
import { type PullSummary, readRepository, type Repository } from '../../src/github/repository.js';
import { readTexts } from '../../src/github/tracked-files.js';

export const CONSENT_FILE = '.plate-scratch';
/** In the name of all that the cases make, so that a run also clears up after one that was killed. */
export const MARK = 'plate-live';
/** It exists for as long as a run may have refs under `refs/plate/`. */
const UNDER_WAY = `refs/heads/${MARK}/under-way`;

export type Environment = Record<string, string | undefined>;
export type Pull = PullSummary & { branch: string; head: string };

/** A repository that its owner has given over to the contract cases. They reach it only as they could on github.com. */
export class Scratch {
  readonly id = randomBytes(4).toString('hex');
  readonly folder = mkdtempSync(join(tmpdir(), `${MARK}-`));
  readonly world: World;
  /** In milliseconds: between two writes, as GitHub asks, and before giving up on something that may never come. */
  readonly pace: { write: number; patience: number };
  repository!: Repository;

  private constructor(private readonly env: Environment) {
    const loopback = /^http:\/\/127\.0\.0\.1:/.test(env.GITHUB_API_URL ?? '');
    this.pace = loopback ? { write: 0, patience: 0 } : { write: 1000, patience: 30_000 };
    this.world = this.machine();
  }

  /** Refuses, before any write, a repository that does not say it is a scratch one or in which the engine is at work. */
  static async open(env: Environment): Promise<Scratch> {
    const unset = ['PLATE_LIVE_REPOSITORY', 'PLATE_LIVE_TOKEN'].filter((name) => !env[name]);
    if (unset.length > 0) throw new Error(`Set ${unset.join(' and ')}. See docs/assumptions.md.`);
    const scratch = new Scratch(env);
    try {
      await scratch.guard();
      await scratch.sweep();
      await scratch.push(UNDER_WAY, scratch.repository.policy.oid);
    } catch (error) {
      rmSync(scratch.folder, { recursive: true, force: true });
      throw error;
    }
    return scratch;
  }

  private async guard(): Promise<void> {
    const { github, mirror } = this.world;
    const name = `${github.here.owner}/${github.here.repo}`;
    const refuse = (why: string) => new Error(`${name} is not a scratch repository: ${why}. Nothing was written.`);
    this.repository = await readRepository(github);
    const [consent] = await readTexts(github, this.repository.policy.oid, [CONSENT_FILE]);
    // Its own name, so that a fork or a copy does not inherit the consent.
    if (consent?.trim().toLowerCase() !== name.toLowerCase())
      throw refuse(`its default branch needs a file ${CONSENT_FILE} that says "${name}"`);
    if (this.repository.plate !== undefined || this.repository.marker) throw refuse('the engine is set up in it');
    const refs = (await mirror.list(['refs/plate/', UNDER_WAY])).map(({ ref }) => ref);
    if (refs.length > 0 && !refs.includes(UNDER_WAY)) throw refuse(`it has ${refs[0]}, which is the engine's`);
  }

  /** The adapter, as another machine would have it: with a mirror of its own. */
  machine(credential = this.env.PLATE_LIVE_TOKEN!): World {
    const world = connect({
      env: { ...this.env, GITHUB_REPOSITORY: this.env.PLATE_LIVE_REPOSITORY },
      host: 'cli',
      folder: mkdtempSync(join(this.folder, 'machine-')),
      credential,
      say: () => undefined,
      dryRun: false,
    });
    const { address, token } = world.github;
    return { ...world, github: new GitHub(address, token, () => setTimeout(this.pace.write)) };
  }

  /** Repeats a check until it holds, since GitHub's reads may lag behind its writes. */
  eventually<T>(check: () => Promise<T>): Promise<T> {
    return vi.waitFor(check, { timeout: 60_000, interval: this.pace.write || 50 });
  }

  async issue(title: string, body = ''): Promise<{ number: number; id: number }> {
    const { rest, here } = this.world.github;
    return (await rest.issues.create({ ...here, title: `${MARK} ${this.id}: ${title}`, body })).data;
  }

  discussion(body: string) {
    return createDiscussion(this.world.github, 'General', `${MARK} ${this.id}`, body);
  }

  async commit(parent: string, files: Record<string, string>): Promise<string> {
    const { mirror, now } = this.world;
    await mirror.fetch(parent);
    return commitTree(mirror, await editTree(mirror, parent, files), parent, `Change files for ${MARK}\n`, now());
  }

  private async push(ref: string, commit: string): Promise<void> {
    await this.world.mirror.fetch(commit);
    await this.world.mirror.push({ ref, commit, expected: null });
  }

  /** A new branch to merge into, so that the default branch never changes. */
  async trunk(name: string, files?: Record<string, string>): Promise<{ branch: string; head: string }> {
    const { oid } = this.repository.policy;
    const trunk = { branch: `${MARK}/trunk-${this.id}-${name}`, head: files ? await this.commit(oid, files) : oid };
    await this.push(`refs/heads/${trunk.branch}`, trunk.head);
    return trunk;
  }

  /** A pull request of one commit: the one given, or else one that adds a file. */
  async pull(name: string, below: { branch: string; head: string }, commit?: string): Promise<Pull> {
    const { rest, here } = this.world.github;
    const [branch, base] = [`trace/0-${MARK}-${this.id}-${name}`, below.branch];
    const head = commit ?? (await this.commit(below.head, { [`${MARK}/${name}.txt`]: `${name} ${this.id}\n` }));
    await this.push(`refs/heads/${branch}`, head);
    const { data } = await rest.pulls.create({ ...here, head: branch, base, title: `${MARK} ${this.id}: ${name}` });
    return { number: data.number, author: this.repository.viewer, branch, base, head };
  }

  /** An open pull request as the engine reads it, once GitHub has judged whether it can merge. */
  settled(pull: PullSummary) {
    return this.eventually(async () => {
      const [read] = await readOpenPulls(this.world.github, [pull], this.repository);
      if (!read || read.mergeState === 'unknown') throw new Error(`Pull request #${pull.number} has not settled.`);
      return read;
    });
  }

  /** Deletes what can be deleted and closes the rest: only an admin may delete an issue, and nobody a pull request. */
  private async sweep(): Promise<void> {
    const { github, mirror } = this.world;
    const { rest, here } = github;
    const open = await github.paginate(rest.issues.listForRepo, { ...here, state: 'open', per_page: 100 });
    for (const { number } of open.filter(({ title }) => title.startsWith(`${MARK} `)))
      await rest.issues.update({ ...here, issue_number: number, state: 'closed' });
    for (const { id, body } of this.repository.discussionsOn ? await listDiscussions(github) : []) {
      if (body.startsWith(MARK))
        await github.graphql('mutation($id: ID!) { deleteDiscussion(input: { id: $id }) { clientMutationId } }', {
          id,
        });
    }
    await rest.issues.deleteLabel({ ...here, name: AUTO_MERGE }).catch(absentOn(404));
    const refs = await mirror.list(['refs/plate/', `refs/heads/${MARK}/`, `refs/heads/trace/0-${MARK}-`]);
    // The sign of a run goes last, or the next would take what is left for the engine's.
    for (const last of [false, true]) {
      const going = refs.filter(({ ref }) => (ref === UNDER_WAY) === last);
      if (going.length > 0)
        await mirror.push(...going.map(({ ref, commit }) => ({ ref, commit: null, expected: commit })));
    }
  }

  async close(): Promise<void> {
    try {
      if (this.pace.write > 0) await setTimeout(LIST_LAG);
      await this.sweep();
    } finally {
      rmSync(this.folder, { recursive: true, force: true });
    }
  }
}
