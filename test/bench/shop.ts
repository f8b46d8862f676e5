import type { StartOptions } from '../github/index.js';
import type { FeatureSketch } from '../scenarios/epics.js';
import * as engine from '../simulation/engine.js';
import { Runner, type Task } from '../simulation/runner.js';
import { Stage } from '../simulation/stage.js';

/** Features of `size` Traces each, numbered from 2, and their Traces after them. */
export function featuresOf(count: number, size: number): FeatureSketch[] {
  return Array.from({ length: count }, (_, index) => ({
    number: 2 + index,
    traces: Array.from({ length: size }, (_, place) => 2 + count + index * size + place),
  }));
}

/** A repository with the shipped workflow and an approved Epic, where nothing goes wrong and every event gets its own tick. */
export class Shop {
  readonly runner: Runner;
  ticks = 0;
  jobs = 0;

  private constructor(readonly stage: Stage) {
    this.runner = new Runner(stage);
  }

  /** Procedures and the spec review are on, as by default. */
  static async open(features: FeatureSketch[], github: StartOptions = {}): Promise<Shop> {
    const budget = { daily: 50_000_000, per_cycle: 2_000_000 };
    const stage = await Stage.open(engine, { features, tolerance: 'medium', budget, as: 'app', github });
    const { admin } = stage.github;
    const plate = JSON.parse(admin.file('.plate')!);
    delete plate.autonomy.schedules_enabled;
    delete plate.engine.review_spec;
    admin.commit('main', { '.plate': JSON.stringify(plate) });
    return new Shop(stage);
  }

  get github() {
    return this.stage.github;
  }

  private async perform(task: Task): Promise<void> {
    const { runner, github } = this;
    if (task.is === 'ci') return runner.ci(task.run);
    this.jobs += task.is === 'leg' ? 2 : 1;
    if (task.is === 'wake') return runner.wake(task.run).then(() => runner.endIfIdle(task.run));
    if (task.is === 'tick') {
      this.ticks++;
      return runner.tick(task.run);
    }
    const { leg } = task as Task & { is: 'leg' };
    leg.job.start();
    const artifact = await runner.work(leg.job, leg.order);
    if (artifact) github.actions.addArtifact(leg.run, artifact.name, artifact.zip);
    leg.job.complete('success');
    await runner.wake(leg.run, `autonomy / ${leg.order.hold.id} / wake`);
    runner.end(leg);
  }

  /** Plays jobs, `pause` milliseconds apart, until none is queued. */
  async play(pause = 20_000): Promise<void> {
    for (let played = 0; played < 2000; played++) {
      const tasks = this.runner.tasks();
      const next = tasks.find(({ is }) => is === 'tick') ?? tasks.find(({ is }) => is === 'leg') ?? tasks[0];
      if (!next) return;
      this.github.clock.advance(pause);
      await this.perform(next);
    }
    throw new Error(`It never came to rest:\n${this.stage.log.slice(-40).join('\n')}`);
  }

  /** The schedule's run, and all that follows from it. Its traffic is then the only traffic on record. */
  async lookAgain(): Promise<void> {
    this.github.traffic.reset();
    this.github.actions.schedule();
    await this.play();
  }
}
