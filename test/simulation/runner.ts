import { zipSync } from 'fflate';
import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import type { Wait } from '../../src/core/effects.js';
import type { Order } from '../../src/core/work/order.js';
import type { Job } from '../github/actions/driver.js';
import type { Run } from '../github/actions/runs.js';
import { holds } from '../workflows/expressions.js';
import { AUTONOMY, jobAt } from '../workflows/files.js';
import type { Machine, Stage } from './stage.js';

const CONDITIONS = { tick: jobAt(AUTONOMY, 'tick').if, wake: jobAt(AUTONOMY, 'wake').if };

/** One leg of a run's matrix: its work job, then its wake job. */
export interface Leg {
  run: Run;
  order: Order;
  job: Job;
  /** The UTC day of the tick that admitted it. */
  day: string;
  next: 'start' | 'work' | 'wake';
}

export type Task = { is: 'ci' | 'tick' | 'wake'; run: Run } | { is: 'leg'; leg: Leg };

/** Plays GitHub's runners for the shipped workflows: their `if`s, concurrency group, matrix and wake jobs. */
export class Runner {
  readonly legs: Leg[] = [];
  /** The processes that are running, innermost last: one may stall while another runs. */
  readonly running: Machine[] = [];
  /** What the last whole tick said was waiting, as a person would read it on the dashboard. */
  waits: Wait[] = [];

  constructor(private readonly stage: Stage) {}

  private get actions() {
    return this.stage.github.actions;
  }

  /** Whatever could happen next. */
  tasks(): Task[] {
    const tasks: Task[] = this.actions.queued('CI').map((run) => ({ is: 'ci', run }));
    const ticks: Run[] = [];
    for (const run of this.actions.queued('autonomy.yml')) {
      const github = { event_name: run.event, event: run.payload, repository: this.stage.github.repository };
      if (holds(CONDITIONS.tick, { github, vars: {} })) ticks.push(run);
      else if (holds(CONDITIONS.wake, { github })) tasks.push({ is: 'wake', run });
      else this.actions.completeRun(run, 'skipped');
    }
    // A newcomer displaces the pending tick.
    for (const run of ticks.slice(0, -1)) this.actions.cancelRun(run);
    return [
      ...tasks,
      ...ticks.slice(-1).map((run): Task => ({ is: 'tick', run })),
      ...this.legs.map((leg): Task => ({ is: 'leg', leg })),
    ];
  }

  /** Runs a job's process, and returns whether it succeeded. */
  private async process(job: Job, main: (machine: Machine) => Promise<unknown>): Promise<boolean> {
    const machine = this.stage.machine(job);
    this.running.push(machine);
    try {
      await main(machine);
      return !machine.dead;
    } catch (error) {
      if (!machine.dead && !(error instanceof Error && 'kind' in error)) throw error;
      this.stage.say(`  The job failed: ${machine.dead ? 'killed' : (error as Error).message}`);
      return false;
    } finally {
      this.running.pop();
    }
  }

  async tick(run: Run): Promise<void> {
    const { engine } = this.stage;
    this.stage.say(`Run ${run.number} ticks, on ${run.event}.`);
    const job = this.actions.startJob(run, { name: 'autonomy / tick' });
    let orders: Order[] = [];
    const passed = await this.process(job, async ({ world }) => {
      const ticked = await engine.tick(world, { reach: 'admit' });
      ({ orders, waits: this.waits } = ticked);
      if (ticked.again) await engine.wake(world).catch(() => undefined);
    });
    job.complete(passed ? 'success' : 'failure');
    for (const order of passed ? orders : []) {
      const leg = this.actions.queueJob(run, { name: `autonomy / ${order.hold.id} / work` });
      this.legs.push({ run, order, job: leg, day: order.hold.at.slice(0, 10), next: 'start' });
    }
    this.endIfIdle(run);
  }

  /** Does an order in a job, and returns the artifact that it would upload. */
  async work(job: Job, order: Order): Promise<{ name: string; zip: Uint8Array } | undefined> {
    let artifact: { name: string; zip: Uint8Array } | undefined;
    await this.process(job, ({ world }) =>
      this.stage.engine.workJob(world, order, new AbortController().signal, async (name, paths) => {
        artifact = {
          name,
          zip: zipSync(Object.fromEntries(paths.map((path) => [basename(path), readFileSync(path)]))),
        };
      }),
    );
    return artifact;
  }

  async wake(run: Run, name = 'autonomy / wake'): Promise<void> {
    const job = this.actions.startJob(run, { name, permissions: { actions: 'write' } });
    job.complete((await this.process(job, ({ world }) => this.stage.engine.wake(world))) ? 'success' : 'failure');
  }

  /** CI fails only on what a person broke. It does not run the agent's tests, so it hides no fault of the engine's. */
  async ci(run: Run): Promise<void> {
    const red = 'RED' in this.stage.github.writer.files(run.headSha);
    await this.actions.play(run, { job: () => (red ? 'failure' : 'success') });
  }

  end(leg: Leg): void {
    this.legs.splice(this.legs.indexOf(leg), 1);
    this.endIfIdle(leg.run);
  }

  endIfIdle(run: Run): void {
    if (run.status !== 'completed' && !this.legs.some((leg) => leg.run === run)) this.actions.completeRun(run);
  }
}
