import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ActionsDriver } from './actions/driver.js';
import { startWorkflows } from './actions/triggers.js';
import { Actor } from './actor.js';
import type { BareRepository } from './git/bare.js';
import type { FileEdits } from './git/trees.js';
import { Faults } from './http/faults.js';
import { Server } from './http/server.js';
import { Traffic } from './http/traffic.js';
import { ALL_JOB_PERMISSIONS, type Permissions, type Role } from './model/accounts.js';
import type { Clock } from './model/clock.js';
import { createRepository, forkRepository, type Repository } from './model/repository.js';
import { addRule, type BranchRule } from './model/rules.js';
import { defaultSettings, type Settings } from './model/settings.js';
import { keepHistory } from './model/timeline.js';
import { World } from './model/world.js';

export interface StartOptions extends Partial<Settings> {
  /** `acme/shop` by default. */
  repository?: string;
  /** `main` by default. */
  defaultBranch?: string;
  /** The first commit's files, by path; a README by default. That commit starts no workflow. Null makes no commit. */
  files?: FileEdits | null;
}

export class LocalGitHub {
  /** Change these at any time: `github.settings.discussions = false`. */
  readonly settings: Settings;
  /** Real time plus an offset: `clock.advance(ms)`, `clock.set(date)`, `clock.now()`. */
  readonly clock: Clock;
  /** Counters and a log of what arrived over HTTP. What actors do is not counted. */
  readonly traffic: Traffic;
  /** `faults.add({ match: 'POST /repos/acme/shop/pulls', effect: 'drop-reply' })`. Actors meet no faults. */
  readonly faults: Faults;
  readonly actions: ActionsDriver;
  /** Unknown routes, unimplemented fields and replies that broke GitHub's contract. `stop` throws if any are left. */
  readonly problems: string[];

  readonly apiUrl: string;
  readonly graphqlUrl: string;
  readonly serverUrl: string;
  /** `owner/name`. */
  readonly repository: string;
  /** Holds no credentials. See `remoteUrl`. */
  readonly cloneUrl: string;
  /** The bare repository. Read it with git as you like, but write only through the server. */
  readonly git: BareRepository;

  /** These five never expire. `actions` is a GITHUB_TOKEN with every permission; `app` is an installation token. */
  readonly tokens: Record<'admin' | 'writer' | 'stranger' | 'actions' | 'app', string>;
  /** People whose logins are `admin`, `writer` and `stranger`. */
  readonly admin: Actor;
  readonly writer: Actor;
  readonly stranger: Actor;

  static async start(options: StartOptions = {}): Promise<LocalGitHub> {
    const { repository = 'acme/shop', defaultBranch = 'main', files, ...settings } = options;
    const world = new World(mkdtempSync(join(tmpdir(), 'local-github-')), { ...defaultSettings(), ...settings });
    const server = new Server(world, new Traffic(), new Faults());
    await server.listen();
    return new LocalGitHub(world, server, createRepository(world, repository, defaultBranch, files));
  }

  private constructor(
    private readonly world: World,
    private readonly server: Server,
    private readonly repo: Repository,
  ) {
    this.settings = world.settings;
    this.clock = world.clock;
    this.problems = world.problems;
    this.traffic = server.traffic;
    this.faults = server.faults;
    this.apiUrl = this.serverUrl = world.url;
    this.graphqlUrl = `${world.url}/graphql`;
    this.repository = repo.fullName;
    this.cloneUrl = `${repo.htmlUrl}.git`;
    this.git = repo.git;
    this.admin = this.addUser('admin', 'admin');
    this.writer = this.addUser('writer', 'write');
    this.stranger = this.addUser('stranger');
    this.tokens = {
      admin: this.admin.token,
      writer: this.writer.token,
      stranger: this.stranger.token,
      actions: this.actionsToken(ALL_JOB_PERMISSIONS),
      app: world.accounts.standingAppToken(this.settings).token,
    };
    this.actions = new ActionsDriver(repo);
    world.onEvent(keepHistory);
    world.onEvent(startWorkflows);
  }

  /** The variables that point the product at this server. */
  environment(token: string): Record<string, string> {
    return {
      GITHUB_TOKEN: token,
      GITHUB_REPOSITORY: this.repository,
      GITHUB_API_URL: this.apiUrl,
      GITHUB_GRAPHQL_URL: this.graphqlUrl,
      GITHUB_SERVER_URL: this.serverUrl,
    };
  }

  /** The clone URL with a token in it, for a test's own `git clone` and `git push`. */
  remoteUrl(token: string): string {
    return this.cloneUrl.replace('://', `://x-access-token:${token}@`);
  }

  /** Acts with any token, in the first repository unless another is named. */
  as(token: string, repository = this.repository): Actor {
    return new Actor(this.world.repository(repository), token);
  }

  /** Adds a person with a personal token, or changes their role. Roles hold throughout the organization. */
  addUser(login: string, role?: Role): Actor {
    return this.as(this.world.accounts.personalToken(login, role).token);
  }

  /** A GITHUB_TOKEN that belongs to no job. For one that ends with its job, see `actions.startJob`. */
  actionsToken(permissions: Permissions): string {
    return this.world.accounts.jobToken(this.repository, permissions).token;
  }

  /** Makes a token answer 401 from now on. */
  revoke(token: string): void {
    this.world.accounts.revoke(token);
  }

  /** The installed GitHub App. Its key is generated when first read. Tokens minted with it last an hour. */
  get app(): { id: number; clientId: string; slug: string; login: string; readonly privateKey: string } {
    return this.world.accounts.app;
  }

  /** Protects branches: `protect({ requiredReviews: 1, requiredChecks: ['build'] })`. Returns a way to undo it. */
  protect(rule: Partial<BranchRule> = {}): () => void {
    return addRule(this.repo, rule).remove;
  }

  /** Adds a repository, for links between repositories. Reach it with `as(token, name)`. */
  addRepository(name: string, files?: FileEdits): void {
    createRepository(this.world, name, 'main', files);
  }

  /** Forks the first repository and returns its owner, acting in the fork. A pull request's head is `login:branch`. */
  fork(owner: Actor): Actor {
    return this.as(owner.token, forkRepository(this.repo, owner.login).fullName);
  }

  /** Stops serving and deletes the repositories. Throws if there were `problems`. */
  async stop(): Promise<void> {
    await this.server.close();
    rmSync(this.world.directory, { recursive: true, force: true, maxRetries: 3 });
    const problems = new Set(this.problems.splice(0));
    if (problems.size > 0) throw new Error(`The local GitHub could not serve:\n- ${[...problems].join('\n- ')}`);
  }
}
