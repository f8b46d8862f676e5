import { join } from 'node:path';
import type { Artifact } from '../actions/artifacts.js';
import type { CacheEntry } from '../actions/cache.js';
import type { Run } from '../actions/runs.js';
import { BareRepository } from '../git/bare.js';
import type { Commit } from '../git/formats.js';
import { editTree, type FileEdits } from '../git/trees.js';
import { nodeId, type Account } from './accounts.js';
import type { AsyncMerge } from './async-merges.js';
import type { CheckSuite, Status } from './checks.js';
import type { Comment } from './comments.js';
import { defaultCategories, type Category, type Discussion } from './discussions.js';
import type { Issue } from './issues.js';
import type { Label } from './labels.js';
import type { QueueEntry } from './merge-queue.js';
import type { Pull } from './pulls.js';
import { notFound } from './refusal.js';
import type { BranchRule } from './rules.js';
import type { Stack } from './stacks.js';
import type { Activity } from './timeline.js';
import type { World } from './world.js';

export class Repository {
  readonly kind = 'Repository';
  readonly id: number;
  readonly nodeId: string;
  readonly fullName: string;
  readonly createdAt: number;
  readonly git: BareRepository;
  /** Issues and pull requests, by number. */
  readonly items = new Map<number, Issue | Pull>();
  readonly comments: Comment[] = [];
  readonly labels: Label[] = [];
  readonly discussions: Discussion[] = [];
  readonly categories: Category[];
  readonly rules: (BranchRule & { id: number })[] = [];
  readonly statuses: Status[] = [];
  readonly suites: CheckSuite[] = [];
  readonly runs: Run[] = [];
  readonly runListeners = new Set<(run: Run) => void>();
  readonly workflowIds = new Map<string, number>();
  readonly artifacts: Artifact[] = [];
  readonly caches: CacheEntry[] = [];
  /** Every commit that a ref has ever reached. */
  readonly published = new Set<string>();
  /** Issues, pull requests and discussions share one sequence. */
  lastNumber = 0;
  lastStackNumber = 0;
  readonly stacks: Stack[] = [];
  readonly asyncMerges: AsyncMerge[] = [];
  readonly activity: Activity[] = [];
  readonly queue: QueueEntry[] = [];
  /** Commits with a verified signature: those that GitHub made, and those of `Actor.commit`. */
  readonly signed = new Set<string>();

  constructor(
    readonly world: World,
    readonly owner: Account,
    readonly name: string,
    readonly defaultBranch: string,
    readonly parent?: Repository,
  ) {
    this.id = world.nextId();
    this.nodeId = nodeId('R', this.id);
    this.fullName = `${owner.login}/${name}`;
    this.createdAt = world.clock.now();
    if (world.repositories.has(this.fullName.toLowerCase())) throw new Error(`${this.fullName} already exists.`);
    this.git = new BareRepository(join(world.directory, `${this.fullName}.git`), defaultBranch, parent?.git);
    this.categories = defaultCategories(this);
    world.repositories.set(this.fullName.toLowerCase(), this);
    world.nodes.set(this.nodeId, this);
  }

  get htmlUrl(): string {
    return `${this.world.url}/${this.fullName}`;
  }

  get apiUrl(): string {
    return `${this.world.url}/repos/${this.fullName}`;
  }

  branch(name: string): string | undefined {
    return this.git.refs.get(`refs/heads/${name}`);
  }

  /** Names without the prefix, in order, with their targets. */
  refsUnder(prefix: string): [string, string][] {
    const refs = [...this.git.refs].filter(([ref]) => ref.startsWith(prefix)).sort(([a], [b]) => (a < b ? -1 : 1));
    return refs.map(([ref, sha]) => [ref.slice(prefix.length), sha]);
  }

  branches(): [string, string][] {
    return this.refsUnder('refs/heads/');
  }

  /** The full name of the ref that git would take this to mean. */
  qualify(name: string): string | undefined {
    if (name === 'HEAD') return this.qualify(`refs/heads/${this.defaultBranch}`);
    return ['', 'refs/', 'refs/tags/', 'refs/heads/']
      .map((prefix) => prefix + name)
      .find((ref) => this.git.refs.has(ref));
  }

  /** The object that a sha, a ref or an expression such as `main~2` names. */
  resolve(revision: string): string | undefined {
    if (this.git.typeOf(revision)) return revision;
    const target = this.git.refs.get(this.qualify(revision) ?? '');
    if (target) return this.git.peel(target);
    if (!/^[0-9a-f]{4,39}$|^\w.*[~^]/.test(revision)) return undefined;
    return this.git.run(['rev-parse', '--quiet', '--verify', revision]).stdout.toString().trim() || undefined;
  }

  findCommit(revision: string): Commit | undefined {
    const sha = this.resolve(revision);
    return sha && this.git.typeOf(sha) === 'commit' ? this.git.commit(sha) : undefined;
  }

  commit(revision: string): Commit {
    return this.findCommit(revision) ?? notFound(`No commit found for the ref ${revision}`);
  }

  item(number: number): Issue | Pull {
    return this.items.get(number) ?? notFound();
  }

  issue(number: number): Issue {
    const item = this.item(number);
    return item.kind === 'Issue' ? item : notFound();
  }

  pull(number: number): Pull {
    const item = this.item(number);
    return item.kind === 'PullRequest' ? item : notFound();
  }

  pulls(): Pull[] {
    return [...this.items.values()].filter((item) => item.kind === 'PullRequest');
  }

  openPulls(): Pull[] {
    return this.pulls().filter((pull) => pull.state === 'open');
  }
}

export function createRepository(
  world: World,
  fullName: string,
  defaultBranch: string,
  files?: FileEdits | null,
): Repository {
  const [owner, name] = fullName.split('/');
  if (!owner || !name) throw new Error(`"${fullName}" is not of the form owner/name.`);
  const repo = new Repository(world, world.accounts.ensure(owner, 'Organization'), name, defaultBranch);
  if (files === null) return repo;
  const author = { name: 'admin', email: 'admin@example.com', time: world.clock.now() };
  const tree = editTree(repo.git, undefined, files ?? { 'README.md': `# ${name}\n` });
  const sha = repo.git.writeCommit({ tree, parents: [], author, committer: author, message: 'Initial commit' });
  repo.git.setRef(`refs/heads/${defaultBranch}`, sha);
  repo.published.add(sha);
  return repo;
}

export function forkRepository(parent: Repository, login: string): Repository {
  const { world, name, defaultBranch } = parent;
  const fork = new Repository(world, world.accounts.ensure(login, 'User'), name, defaultBranch, parent);
  for (const [branch, sha] of parent.branches()) fork.git.setRef(`refs/heads/${branch}`, sha);
  for (const sha of parent.published) fork.published.add(sha);
  return fork;
}
