import { DAY } from '../github/model/clock.js';
import { Random } from '../properties/random-epics.js';
import { Checker, demand } from './checker.js';
import { advanceLeg } from './legs.js';
import { Luck } from './luck.js';
import { requestFaults } from './network.js';
import { People } from './people.js';
import { quicken } from './quick/index.js';
import { Runner, type Task } from './runner.js';
import { randomScene, type Scene } from './scene.js';
import { type Engine, Stage } from './stage.js';

/** Faults stop after this many steps, or when nothing is left to happen. */
const STORMY_STEPS = 80;
const MOST_STEPS = 600;
const MOST_NIGHTS = 12;

export interface Outcome {
  seed: number;
  /** The first thing that went wrong. */
  violation?: string;
  struck: Record<string, number>;
  /** How many scheduled runs it took. */
  nights: number;
  log: string[];
}

/** One Epic from approval to merged, with the invariants checked after every step. */
export class History {
  readonly luck: Luck;
  readonly runner: Runner;
  readonly people: People;
  readonly checker: Checker;
  ticking = false;
  nights = 0;

  constructor(
    readonly stage: Stage,
    seed: number,
  ) {
    this.luck = new Luck(seed, (sentence) => stage.say(sentence));
    this.runner = new Runner(stage);
    this.people = new People(stage, this.luck);
    this.checker = new Checker(stage, this.people);
  }

  /** A run outside the concurrency group, or a laptop, ticks while the running tick stands still. */
  async tickBeside(): Promise<void> {
    const { actions, writer } = this.stage.github;
    writer.dispatch('autonomy.yml');
    await this.runner.tick(actions.queued('autonomy.yml').at(-1)!);
  }

  private async perform(task: Task): Promise<void> {
    const { runner, stage, luck } = this;
    if (task.is === 'leg') return advanceLeg(this, task.leg);
    if (task.is === 'ci') return runner.ci(task.run);
    if (luck.fault(task.is, { 'run that never starts': 0.03 })) return stage.github.actions.cancelRun(task.run);
    if (task.is === 'wake') return runner.wake(task.run).then(() => runner.endIfIdle(task.run));
    this.checker.beforeTick();
    this.ticking = true;
    await runner.tick(task.run);
    this.ticking = false;
  }

  private get delivered(): boolean {
    return this.stage.github.writer.issue(this.stage.epic).state === 'closed';
  }

  /** With nothing queued, only a person or the template's schedule can bring another run. */
  private rest(): void {
    const { github } = this.stage;
    this.luck.strength = 0;
    if (this.people.clearBlocks(this.runner.waits)) return;
    const waits = this.runner.waits.map(({ issue, reason, fix }) => `#${issue} ${reason}. ${fix ?? ''}`).join(' | ');
    demand(++this.nights <= MOST_NIGHTS, 'progress', `the Epic never merged: ${waits}`);
    github.clock.set((Math.floor(github.clock.now() / DAY) + 1) * DAY + DAY / 8);
    github.actions.schedule();
  }

  async play(): Promise<void> {
    const { stage, runner, luck, checker } = this;
    for (let steps = 0; ; steps++) {
      demand(steps < MOST_STEPS, 'progress', 'it never came to rest');
      if (steps === STORMY_STEPS) luck.strength = 0;
      const tasks = runner.tasks();
      if (tasks.length === 0 && this.delivered) break;
      stage.github.clock.advance(20_000);
      if (tasks.length === 0) this.rest();
      else await this.perform(luck.pick('task', tasks));
      if (!this.delivered && luck.fault('between steps', { 'person between ticks': 0.04 })) this.people.act();
      checker.check();
    }
    luck.strength = 0;
    // A tick that died while tidying up leaves that to the next.
    await this.tickBeside();
    checker.checkEnd();
    stage.github.traffic.reset();
    await this.tickBeside();
    const { writes } = stage.github.traffic;
    demand(writes.length === 0, 'duplicates', `a tick with nothing to do wrote: ${writes.join(', ')}`);
  }
}

/** Lets faults strike requests too. */
export function unleash(history: History): void {
  history.stage.github.faults.add({ times: Infinity, effect: requestFaults(history) });
}

/** Plays a seed. `arrange` may replace the random faults with its own. */
export async function simulate(
  engine: Engine,
  seed: number,
  scene: Scene = randomScene(new Random(seed)),
  arrange: (history: History) => void = unleash,
): Promise<Outcome & { tree?: string }> {
  const stage = await Stage.open(engine, scene);
  const slow = engine.quick ? quicken(stage.github.git) : undefined;
  const history = new History(stage, seed);
  stage.say(JSON.stringify(scene));
  arrange(history);
  let violation: string | undefined;
  const blame = (error: Error): void => void (violation ??= 'invariant' in error ? error.message : error.stack);
  await history.play().catch(blame);
  const tree = JSON.stringify(stage.github.writer.files(), (key, value) => (key === '.plate' ? undefined : value));
  slow?.();
  await stage.close().catch(blame);
  return { seed, violation, struck: history.luck.struck, nights: history.nights, log: stage.log, tree };
}
