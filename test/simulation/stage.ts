import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { World } from '../../src/app/connect.js';
import { EPIC as DEMO_EPIC, PRICING, STOCK } from '../demo/epic.js';
import { fileEpic as fileDemoEpic, nodeCommand, projectFiles } from '../demo/shop.js';
import type { Job } from '../github/actions/driver.js';
import { LocalGitHub } from '../github/index.js';
import { type Model, startModel } from '../model/server.js';
import { EPIC, fileEpic } from '../scenarios/epics.js';
import { PROJECT } from '../scenarios/project.js';
import { TEMPLATE, textOf } from '../workflows/files.js';
import type * as Shipped from './engine.js';
import { HOLD_TOKENS, type Scene } from './scene.js';

/** With `quick`, its commonest processes are played in this one. */
export type Engine = typeof Shipped & { quick?: boolean };
export type Mood = 'good' | 'revealing' | 'broken' | 'greedy' | 'meddling' | 'outage';

/** One job's process. */
export interface Machine {
  world: World;
  /** From then on, nothing that it does reaches GitHub. */
  dead: boolean;
}

const CI = `name: CI
on: [pull_request]
jobs:
  build:
    runs-on: ubuntu-latest
    steps: [{ run: 'true' }]
`;

/** The local GitHub and the model server of one history, with the shipped template and an approved Epic. */
export class Stage {
  readonly log: string[] = [];
  /** How the model answers the work that is running. */
  mood: Mood = 'good';
  private readonly folder = mkdtempSync(join(tmpdir(), 'plate-simulation-'));
  model!: Model;

  private constructor(
    readonly engine: Engine,
    readonly scene: Scene,
    readonly github: LocalGitHub,
  ) {}

  static async open(engine: Engine, scene: Scene): Promise<Stage> {
    const demo = scene.features === 'demo';
    const files = {
      ...(demo ? projectFiles() : PROJECT),
      '.github/workflows/autonomy.yml': textOf(TEMPLATE),
      '.github/workflows/ci.yml': CI,
    };
    const github = await LocalGitHub.start({ ...scene.github, listLag: 0, files });
    github.clock.stop();
    github.clock.set('2031-03-03T09:00:00Z');
    const stage = new Stage(engine, scene, github);
    stage.model = await startModel(() =>
      stage.mood === 'outage' ? { error: { status: 401 } } : { say: stage.mood, tokens: { output: 5000 } },
    );
    const plate = {
      version: '1.2',
      autonomy: {
        risk_tolerance: scene.tolerance,
        token_budget: scene.budget,
        schedules_enabled: scene.procedures ?? false,
      },
      engine: {
        agent: { command: nodeCommand(new URL('agent.mjs', import.meta.url), ...(demo ? ['demo'] : [])) },
        provider_url: stage.model.url,
        test: demo ? 'node --test' : 'node test/all.mjs',
        hold_tokens: HOLD_TOKENS,
        review_spec: scene.review ?? false,
        approve_ci: true,
        confine: false,
      },
    };
    github.admin.commit('main', { '.plate': JSON.stringify(plate) });
    if (scene.features === 'demo') fileDemoEpic(github, [PRICING, STOCK]);
    else fileEpic(github.writer, scene.features);
    github.settings.listLag = scene.github.listLag ?? 0;
    github.clock.advance(60_000);
    github.writer.comment(stage.epic, '/plate go');
    return stage;
  }

  get epic(): number {
    return this.scene.features === 'demo' ? DEMO_EPIC : EPIC;
  }

  /** The numbers of the issues with a label. */
  issues(...labels: string[]): number[] {
    const { writer } = this.github;
    return writer
      .issues()
      .flatMap(({ number }) => (writer.labels(number).some((label) => labels.includes(label)) ? number : []));
  }

  get now(): string {
    return new Date(this.github.clock.now()).toISOString();
  }

  say(sentence: string): void {
    this.log.push(`${this.now.slice(8, 19)} ${sentence}`);
  }

  /** A new runner for a job. Only the tick gets the App's token. */
  machine(job: Job): Machine {
    const { github } = this;
    const token = this.scene.as === 'app' && job.name.endsWith('tick') ? github.tokens.app : job.token;
    const alive = <T>(value: T): Promise<T> =>
      machine.dead ? Promise.reject(new Error('killed')) : Promise.resolve(value);
    const folder = mkdtempSync(join(this.folder, 'machine-'));
    const plain = this.engine.connect({
      env: { ...job.environment, ...github.environment(token), PLATE_MODEL_KEY: this.model.key },
      host: 'workflow',
      folder,
      credential: token,
      say: (sentence) => this.say(`  ${sentence}`),
      dryRun: false,
    });
    const world: World = {
      ...plain,
      github: new this.engine.GitHub(plain.github.address, () => alive(token)),
      mirror: new this.engine.Mirror(join(folder, 'mirror'), github.cloneUrl, () => alive(token), 'shallow'),
      now: () => this.now,
      sleep: (pause) => alive(pause).then(() => github.clock.advance(pause)),
    };
    const machine = { world, dead: false };
    return machine;
  }

  async close(): Promise<void> {
    this.model.close();
    rmSync(this.folder, { recursive: true, force: true });
    await this.github.stop();
  }
}
