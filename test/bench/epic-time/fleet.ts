import { JOB_START } from './epics.js';

type Action = () => unknown;

/** What a job is for. A work item's three jobs all count as `opening` while its Trace has no pull request. */
export type Purpose = 'opening' | 're-aiming' | 'restacking' | 'after CI' | 'other events';

export interface Outcome {
  minutes: number;
  /** The engine's jobs. The repository's own CI is not among them. */
  jobs: Partial<Record<Purpose, number>>;
}

interface Tick {
  purpose: Purpose;
  /** Returns the minutes that it took. */
  run: () => number | Promise<number>;
  displaced?: Action;
}

/** GitHub's runners and the tick's concurrency group, on a virtual clock. */
export class Fleet {
  now = 0;
  readonly jobs: Outcome['jobs'] = {};
  /** Latest first. */
  private readonly agenda: { at: number; action: Action }[] = [];
  private readonly queued: Action[] = [];
  private ticking = false;
  private pending?: Tick;

  constructor(private runners = Infinity) {}

  after(minutes: number, action: Action): void {
    const at = this.now + minutes;
    this.agenda.splice(this.agenda.findLastIndex((other) => other.at > at) + 1, 0, { at, action });
  }

  /** Starts a job when a runner is free. It calls `end` to give the runner back. */
  job(purpose: Purpose | 'CI', main: (end: () => void) => unknown): void {
    if (this.runners === 0) return void this.queued.push(() => this.job(purpose, main));
    this.runners--;
    if (purpose !== 'CI') this.jobs[purpose] = (this.jobs[purpose] ?? 0) + 1;
    this.after(JOB_START, () =>
      main(() => {
        this.runners++;
        this.queued.shift()?.();
      }),
    );
  }

  /** One tick runs and one is pending. A newcomer displaces that one, which then costs nothing. */
  tick(tick: Tick): void {
    if (this.ticking) {
      this.pending?.displaced?.();
      this.pending = tick;
      return;
    }
    this.ticking = true;
    this.job(tick.purpose, async (end) =>
      this.after(await tick.run(), () => {
        const next = this.pending;
        [this.ticking, this.pending] = [false, undefined];
        end();
        if (next) this.tick(next);
      }),
    );
  }

  /** Runs until nothing is left to happen. `each` wraps whatever does. */
  async run(each: (action: Action) => unknown = (action) => action()): Promise<void> {
    for (let next; (next = this.agenda.pop());) {
      this.now = next.at;
      await each(next.action);
    }
  }
}
