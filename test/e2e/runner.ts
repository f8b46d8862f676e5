import { setTimeout } from 'node:timers/promises';
import type { LocalGitHub, Run } from '../github/index.js';
import { runAct } from './act.js';
import type { ActOptions, LogEntry } from './act.js';
import { ConcurrencyGroup, tickGroup } from './concurrency.js';
import { Jobs } from './jobs.js';

/** Far more than any story here needs: it stops runs that wake each other for ever. */
const MOST_RUNS = 200;

/** Executes each run of autonomy.yml under act as soon as the local GitHub queues it, so runs overlap as on GitHub. */
export class Runner {
  /** What the jobs printed, each line after its run and job. */
  readonly transcript: string[] = [];
  private readonly failures: string[] = [];
  private readonly groups = new Map<string, ConcurrencyGroup>();
  private readonly executions: Promise<void>[] = [];
  private readonly stopping = new AbortController();
  private readonly stopListening: () => void;

  constructor(
    private readonly github: LocalGitHub,
    private readonly options: ActOptions,
  ) {
    this.stopListening = github.actions.onQueued((run) => {
      if (run.name === 'CI') return;
      this.executions.push(this.execute(run).catch((error: Error) => void this.failures.push(error.message)));
    });
  }

  /** Waits for a state of affairs. Throws once it cannot come, because a run has failed or none is left. */
  async until(what: string, reached: () => boolean): Promise<void> {
    for (;;) {
      this.stopping.signal.throwIfAborted();
      if (this.failures.length > 0) throw new Error(`While waiting until ${what}: ${this.failures.join(' ')}`);
      if (reached()) return;
      if (this.idle) throw new Error(`The runs came to an end before ${what}.`);
      await setTimeout(50);
    }
  }

  /** Waits until no run is queued or in progress, CI's included. */
  settle(): Promise<void> {
    return this.until('every run has ended', () => this.idle);
  }

  async stop(): Promise<void> {
    this.stopListening();
    this.stopping.abort();
    await Promise.all(this.executions);
  }

  private get idle(): boolean {
    return this.github.actions.runs().every((run) => run.status === 'completed');
  }

  private async execute(run: Run): Promise<void> {
    if (this.executions.length >= MOST_RUNS) throw new Error(`There were over ${MOST_RUNS} runs.`);
    const leave = await this.groupOf(run).enter();
    if (!leave) return this.github.actions.cancelRun(run);

    this.github.actions.startRun(run);
    const jobs = new Jobs(this.github, run);
    const onEntry = (entry: LogEntry) => {
      const job = jobs.follow(entry);
      if (entry.jobID === 'tick' && entry.jobResult) leave();
      if (isWorthKeeping(entry)) {
        this.transcript.push(`[run ${run.number}, ${run.event}] ${job?.name ?? 'act'}: ${entry.msg.trimEnd()}`);
      }
    };
    const { signal } = this.stopping;
    const ok = await runAct(this.github, run, this.options, { onEntry, signal }).finally(leave);
    if (!ok) throw new Error(`Run ${run.number} (${run.event}) failed.`);
    this.github.actions.completeRun(run);
  }

  private groupOf(run: Run): ConcurrencyGroup {
    const name = tickGroup(this.github, run) ?? `alone ${run.id}`;
    const group = this.groups.get(name) ?? new ConcurrencyGroup();
    this.groups.set(name, group);
    return group;
  }
}

function isWorthKeeping({ msg, level = '', command = '', raw_output }: LogEntry): boolean {
  if (raw_output) return !msg.startsWith('job variables wanted');
  return ['error', 'fatal'].includes(level) || ['error', 'warning', 'notice'].includes(command);
}
