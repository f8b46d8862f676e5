import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished } from 'vitest';
import { connect, type World } from '../../src/app/connect.js';
import { startWork } from '../../src/app/cycle.js';
import { parseLedger } from '../../src/core/ledger/format.js';
import type { Run } from '../../src/core/snapshot.js';
import type { Order } from '../../src/core/work/order.js';
import { waitSentence } from '../../src/report/waits.js';
import { tick, type Ticked } from '../../src/tick/tick.js';
import { LocalGitHub, type StartOptions } from '../github/index.js';
import { EPIC, type FeatureSketch, fileEpic } from './epics.js';
import { PROJECT } from './project.js';

const AGENT = fileURLToPath(new URL('agent.sh', import.meta.url));

export interface Setting extends StartOptions {
  features: FeatureSketch[];
  /** Merged into the section of `.plate`; null leaves the section out. */
  autonomy?: object | null;
  engine?: object;
  as?: keyof LocalGitHub['tokens'];
  approved?: boolean;
}

/** A repository with an Epic, and the engine's source at work on it. Ticks and work run only when a test says so. */
export class Story {
  readonly folder = mkdtempSync(join(tmpdir(), 'plate-story-'));
  readonly log: string[] = [];
  readonly agent = { command: `sh '${AGENT}' '${this.folder}'` };
  /** Admitted, and not yet done. */
  readonly orders: Order[] = [];
  world: World;
  last!: Ticked;

  private constructor(
    readonly github: LocalGitHub,
    private readonly setting: Setting,
  ) {
    this.world = this.connect();
  }

  static async begin(setting: Setting): Promise<Story> {
    const { features, autonomy: _autonomy, engine: _engine, as: _as, approved = true, files, ...options } = setting;
    const github = await LocalGitHub.start({ ...options, files: { ...PROJECT, ...files } });
    const story = new Story(github, setting);
    onTestFinished(async () => {
      rmSync(story.folder, { recursive: true, force: true });
      await github.stop();
    });
    story.configure({});
    fileEpic(github.writer, features);
    if (approved) github.writer.comment(EPIC, '/plate go');
    return story;
  }

  /** Another machine's engine, on the local GitHub's clock. */
  connect(token = this.github.tokens[this.setting.as ?? 'app'], env: Record<string, string> = {}): World {
    const { clock } = this.github;
    const world = connect({
      env: { ...this.github.environment(token), ...env },
      host: env.GITHUB_RUN_ID ? 'workflow' : 'cli',
      folder: mkdtempSync(join(this.folder, 'machine-')),
      credential: token,
      say: (sentence) => this.log.push(sentence),
      dryRun: false,
    });
    return { ...world, now: () => new Date(clock.now()).toISOString(), sleep: async (ms) => clock.advance(ms) };
  }

  /** Commits `.plate`: the story's own settings, with these on top. */
  configure({ autonomy = this.setting.autonomy, engine }: Pick<Setting, 'autonomy' | 'engine'>): void {
    const budget = { daily: 5_000_000, per_cycle: 2_000_000 };
    const { agent } = this;
    const plate = {
      version: '1.2',
      autonomy:
        autonomy === null
          ? undefined
          : { risk_tolerance: 'medium', token_budget: budget, schedules_enabled: false, ...autonomy },
      engine: {
        review_spec: false,
        agent,
        test: 'node test/all.mjs',
        checks: ['build'],
        confine: false,
        ...this.setting.engine,
        ...engine,
      },
    };
    this.github.admin.commit(this.setting.defaultBranch ?? 'main', { '.plate': JSON.stringify(plate) });
  }

  /** What the agent does for an issue, as shell commands. `build` is what it does by default. */
  script(issue: number, commands: string): void {
    writeFileSync(join(this.folder, `${issue}.sh`), commands);
  }

  async tick(run: Partial<Run> = {}): Promise<Ticked> {
    this.last = await tick(this.world, { reach: 'admit', ...run });
    for (const order of this.last.orders) await this.world.folders.start(order.hold.id);
    this.orders.push(...this.last.orders);
    return this.last;
  }

  /** Does the admitted work of the issues named, or all of it. */
  async work(...issues: number[]): Promise<void> {
    for (const order of this.orders.filter(({ hold }) => issues.length === 0 || issues.includes(hold.issue))) {
      this.orders.splice(this.orders.indexOf(order), 1);
      const { finished } = await startWork(this.world, order, new AbortController().signal);
      await finished;
    }
  }

  private readonly checked = new Set<string>();

  /** Reports the `build` check on each open pull request's head that lacks it. Returns whether there was one. */
  ci(state: 'success' | 'failure' = 'success'): boolean {
    const heads = this.github.writer.pulls('open').map(({ head }) => head.sha);
    const unchecked = heads.filter((sha) => !this.checked.has(sha));
    for (const sha of unchecked) this.github.writer.setStatus(sha, 'build', state);
    for (const sha of unchecked) this.checked.add(sha);
    return unchecked.length > 0;
  }

  /** Ticks, works and plays CI until nothing is left to do or `until` holds after a tick. */
  async run({ until = (): boolean => false, ci = (): boolean | Promise<boolean> => this.ci() } = {}): Promise<void> {
    for (let round = 0; round < 60; round++) {
      await this.tick();
      if (until()) return;
      if (!(await ci()) && this.orders.length === 0) return;
      await this.work();
    }
    throw new Error(`The story never came to rest:\n${this.log.join('\n')}`);
  }

  /** Every story ends with this. */
  async expectAtRest(): Promise<void> {
    this.github.traffic.reset();
    const { did, orders } = await this.tick();
    expect({ did, orders, writes: this.github.traffic.writes }).toEqual({ did: [], orders: [], writes: [] });
  }

  /** The Epic is closed, each Trace's file is on the target, nothing of ours is left behind, and all is at rest. */
  async expectDelivered(): Promise<void> {
    const { writer } = this.github;
    const traces = this.setting.features.flatMap((feature) => feature.traces);
    const files = traces.map((trace) => `src/t${typeof trace === 'number' ? trace : trace.number}.mjs`);
    expect({ waits: this.waits, open: writer.issues('open').map(({ number }) => number) }).toEqual({
      waits: '',
      open: [],
    });
    expect(Object.keys(writer.files())).toEqual(expect.arrayContaining(files));
    expect(writer.branches().filter((name) => /^(trace|feature)\//.test(name))).toEqual([]);
    expect([this.ledger.holds, this.ledger.items, this.ledger.epics].flatMap(Object.keys)).toEqual([]);
    await this.expectAtRest();
  }

  get waits(): string {
    return this.last.waits.map(waitSentence).join('\n');
  }

  get ledger() {
    return parseLedger(this.github.writer.file('ledger.json', 'refs/plate/ledger') ?? '', 'the ref');
  }

  /** The kind and issue of each work item in flight, such as `build 10`. */
  get inFlight(): string[] {
    return this.orders.map(({ hold }) => `${hold.kind} ${hold.issue}`);
  }

  /** The same for every time that the agent ran. */
  get agentRuns(): string[] {
    const file = join(this.folder, 'runs');
    return existsSync(file) ? readFileSync(file, 'utf8').trim().split('\n') : [];
  }

  /** The text of every result and transcript that a worker has left. */
  get results(): string {
    const paths = readdirSync(this.folder, { recursive: true, encoding: 'utf8' });
    const files = paths.filter((path) => /(result\.json|transcript\.txt)$/.test(path));
    return files.map((path) => readFileSync(join(this.folder, path), 'utf8')).join('\n');
  }

  brief(issue: number): string {
    return readFileSync(join(this.folder, `${issue}.brief`), 'utf8');
  }

  /** Each pull request as `11 on 10`, by issue, with its state where that is not open. */
  get pulls(): string[] {
    const short = (ref: string) => /\d+/.exec(ref)?.[0] ?? ref;
    return this.github.writer.pulls().map(({ head, base, state, merged_at }) => {
      return `${short(head.ref)} on ${short(base.ref)}${merged_at ? ' merged' : state === 'open' ? '' : ' closed'}`;
    });
  }

  pull(issue: number) {
    const pull = this.github.writer.pulls().findLast(({ head }) => head.ref.includes(`/${issue}-`));
    if (!pull) throw new Error(`#${issue} has no pull request.\n${this.log.join('\n')}\n${this.waits}`);
    return pull;
  }

  /** The text of the comments on an issue. */
  comments(issue: number = EPIC): string[] {
    return this.github.writer.comments(issue).map(({ body }) => body ?? '');
  }
}
