import { present } from '../../fixtures/present.js';
import type { Run } from '../../github/actions/runs.js';
import { MINUTE } from '../../github/model/clock.js';
import * as engine from '../../simulation/engine.js';
import { quicken } from '../../simulation/quick/index.js';
import { type Leg, Runner } from '../../simulation/runner.js';
import { Stage } from '../../simulation/stage.js';
import { unzipResult } from '../../../src/store/result-files.js';
import type { Result } from '../../../src/core/work/result.js';
import { agentMinutes, CI, TESTS, type TimedFeature, type TimedTrace, tracesOf } from './epics.js';
import { jobFor, purposeOf } from './events.js';
import { Fleet, type Outcome, type Purpose } from './fleet.js';
import type { Requests } from './rate-limits.js';

/** The shipped tick, work and wake jobs on the local GitHub, with real git and real test runs, on the fleet's clock. */
class Local {
  private readonly fleet = new Fleet();
  private readonly runner: Runner;
  private readonly seen = new Set<Run | Leg>();
  private readonly start: number;
  /** That of the wake job which has just run. */
  private woken?: Purpose;
  private minutes?: number;

  constructor(
    private readonly stage: Stage,
    private readonly traces: Map<number, TimedTrace>,
  ) {
    this.runner = new Runner(stage);
    this.start = stage.github.clock.now();
  }

  async run(): Promise<Outcome> {
    const { clock } = this.stage.github;
    this.follow();
    await this.fleet.run(async (action) => {
      clock.set(Math.max(clock.now(), this.start + this.fleet.now * MINUTE));
      await action();
      this.follow();
    });
    if (this.minutes === undefined) throw new Error(`The Epic stalled:\n${this.stage.log.slice(-20).join('\n')}`);
    return { minutes: this.minutes, jobs: this.fleet.jobs };
  }

  /** Starts the jobs of the runs and legs that have appeared. */
  private follow(): void {
    for (const one of [...this.runner.legs, ...this.stage.github.actions.queued()]) {
      if (this.seen.has(one)) continue;
      this.seen.add(one);
      if ('order' in one) this.startLeg(one);
      else this.startRun(one);
    }
    this.woken = undefined;
  }

  private startRun(run: Run): void {
    const { fleet, runner } = this;
    const { actions } = this.stage.github;
    if (run.name === 'CI') return fleet.job('CI', (end) => fleet.after(CI, () => runner.ci(run).then(end)));
    const job = jobFor(run.event, run.payload);
    const purpose = this.woken ?? (run.event === 'workflow_run' ? 'after CI' : 'other events');
    if (job === 'tick') fleet.tick({ purpose, run: () => this.tick(run), displaced: () => actions.cancelRun(run) });
    else if (job) this.wake(run, purpose, undefined, () => runner.endIfIdle(run));
    else actions.completeRun(run, 'skipped');
  }

  /** It takes the time that it sleeps. */
  private async tick(run: Run): Promise<number> {
    const { clock, writer } = this.stage.github;
    const before = clock.now();
    await this.runner.tick(run);
    if (writer.issue(this.stage.epic).state === 'closed') this.minutes ??= (clock.now() - this.start) / MINUTE;
    return (clock.now() - before) / MINUTE;
  }

  private wake(run: Run, purpose: Purpose, name: string | undefined, then: () => void): void {
    this.fleet.job(purpose, async (end) => {
      await this.runner.wake(run, name);
      this.woken = purpose;
      then();
      end();
    });
  }

  private startLeg(leg: Leg): void {
    const { fleet, runner, stage, traces } = this;
    const { run, job, order } = leg;
    const { kind, issue, id } = order.hold;
    const opened = stage.github.writer.pulls().some(({ head }) => head.ref.includes(`/${issue}-`));
    const purpose = purposeOf(order.hold, traces.has(issue) && !opened);
    fleet.job(purpose, (end) => {
      job.start();
      const weighing = order.reaim ? present(traces.get(issue)).reaim : 0;
      fleet.after(agentMinutes(traces, order.hold) + (kind === 'reaim' ? 0 : TESTS) + weighing, async () => {
        stage.mood = kind === 'build' && traces.get(issue)?.reaim ? 'revealing' : 'good';
        const { name, zip } = present(await runner.work(job, order));
        const {
          rebased,
          followers = [],
          reaim,
        }: Result = JSON.parse(new TextDecoder().decode(unzipResult(zip).result));
        if (Boolean(reaim) !== weighing > 0) throw new Error(`The job of #${issue} was not timed as it ran.`);
        fleet.after((followers.length + (rebased ? 1 : 0)) * TESTS, () => {
          stage.github.actions.addArtifact(run, name, zip);
          job.complete();
          end();
          this.wake(run, purpose, `autonomy / ${id} / wake`, () => runner.end(leg));
        });
      });
    });
  }
}

export async function playLocally(features: TimedFeature[]): Promise<Outcome & { requests: Requests }> {
  const budget = { daily: 1e9, per_cycle: 1e9 };
  const stage = await Stage.open(engine, { features, tolerance: 'medium', budget, as: 'app', github: {} });
  const { admin, traffic, git } = stage.github;
  const slow = quicken(git);
  try {
    const plate = JSON.parse(present(admin.file('.plate')));
    plate.engine.max_parallel = 16;
    plate.autonomy.cost_ceiling_usd = null;
    admin.commit('main', { '.plate': JSON.stringify(plate) });
    traffic.reset();
    const outcome = await new Local(stage, tracesOf(features)).run();
    const own = traffic.log.filter(({ login, service }) => login !== 'github-actions[bot]' && service !== 'git');
    const merges = stage.github.writer.pulls().length;
    const requests = {
      rest: own.filter(({ service }) => service === 'rest').length / merges,
      points: own.reduce((sum, { points }) => sum + points, 0) / merges,
      writes: own.filter(({ write }) => write).length / merges,
    };
    return { ...outcome, requests };
  } finally {
    slow();
    await stage.close();
  }
}
