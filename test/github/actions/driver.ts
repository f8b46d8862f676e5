import { ALL_JOB_PERMISSIONS, type Permissions } from '../model/accounts.js';
import type { Conclusion } from '../model/checks.js';
import type { Repository } from '../model/repository.js';
import { isExpired, storeArtifact } from './artifacts.js';
import { jobEnvironment } from './environment.js';
import { play, type Play } from './play.js';
import { addJob, cancelRun, completeJob, completeRun, findRun, releaseRun, rerun, startJob, type Run } from './runs.js';
import { fireSchedule } from './triggers.js';

export interface JobOptions {
  /** As GitHub shows it. A called workflow's job is `caller / job`. It is also the name of the job's check run. */
  name: string;
  /** The job's `permissions` map, with a workflow's spelling. Every permission by default. */
  permissions?: Permissions;
}

export interface Job {
  readonly id: number;
  readonly name: string;
  /** This job's GITHUB_TOKEN. It answers 401 once the job has completed. */
  readonly token: string;
  /** What a JavaScript action sees: GITHUB_* (but not GITHUB_TOKEN), and the artifact and cache services. */
  readonly environment: Record<string, string>;
  /** Starts a job made by `queueJob`. */
  start(): void;
  /** A job completed without having started has no steps and no runner. */
  complete(conclusion?: Conclusion): void;
  /** Adds to its log. */
  print(text: string): void;
}

/**
 * The runner's side of Actions. Events create queued runs as on GitHub, but nothing executes them: a test does.
 * A `Run` is a live object, and is the same object in every attempt.
 */
export class ActionsDriver {
  constructor(private readonly repo: Repository) {}

  /** Oldest first. `workflow` is a name, a path or a file name. */
  runs(filter: { workflow?: string; event?: string; status?: Run['status'] } = {}): Run[] {
    const { workflow, event, status } = filter;
    return this.repo.runs.filter(
      (run) =>
        (!workflow || [run.name, run.path, run.path.split('/').at(-1)].includes(workflow)) &&
        (!event || run.event === event) &&
        (!status || run.status === status),
    );
  }

  run(id: number): Run {
    return findRun(this.repo, id);
  }

  /** Runs that wait for a runner. Held runs are not among them until approved. */
  queued(workflow?: string): Run[] {
    return this.runs({ workflow, status: 'queued' });
  }

  /** Runs that wait for approval. GitHub shows them as completed, with the conclusion `action_required`. */
  held(): Run[] {
    return this.repo.runs.filter((run) => run.conclusion === 'action_required');
  }

  /** Calls back, just after the request that caused it, for each new, approved or repeated run. Returns a way to stop. */
  onQueued(listener: (run: Run) => void): () => void {
    this.repo.runListeners.add(listener);
    return () => void this.repo.runListeners.delete(listener);
  }

  /** Fires `schedule` now, for every cron line on the default branch or only for the one given. */
  schedule(cron?: string): Run[] {
    return fireSchedule(this.repo, cron);
  }

  /** Takes a run off the queue before it has a job. Adding a job does so too. */
  startRun(run: Run): void {
    if (run.status !== 'queued') throw new Error(`Run ${run.id} is ${run.status}, so it cannot start.`);
    run.status = 'in_progress';
  }

  /** Adds a job that waits for a runner. */
  queueJob(run: Run, { name, permissions = ALL_JOB_PERMISSIONS }: JobOptions): Job {
    const job = addJob(run, name, permissions);
    return {
      id: job.check.id,
      name,
      token: job.token,
      get environment() {
        return jobEnvironment(run, job);
      },
      print(text) {
        const time = new Date(run.repo.world.clock.now()).toISOString();
        job.check.log = `${job.check.log ?? ''}${text.replace(/^/gm, `${time} `)}\n`;
      },
      start: () => startJob(run, job),
      complete: (conclusion = 'success') => completeJob(run, job, conclusion),
    };
  }

  startJob(run: Run, options: JobOptions): Job {
    const job = this.queueJob(run, options);
    job.start();
    return job;
  }

  /** For a runner such as act, which takes one environment for a whole run. It works until the attempt completes. */
  environment(run: Run): Record<string, string> {
    return jobEnvironment(run);
  }

  /** Cancels unfinished jobs and raises `workflow_run`. By default the conclusion follows from the jobs. */
  completeRun(run: Run, conclusion?: Conclusion): void {
    completeRun(run, conclusion);
  }

  cancelRun(run: Run): void {
    cancelRun(run);
  }

  /** "Re-run all jobs", by the admin: queues the next attempt of a completed run. */
  rerun(run: Run): void {
    rerun(run, this.repo.world.accounts.personalToken('admin', 'admin'));
  }

  /** "Approve and run", by the admin. */
  approve(run: Run): void {
    releaseRun(run, this.repo.world.accounts.personalToken('admin', 'admin'));
  }

  /**
   * Plays CI for a queued run and completes it: `play(run, { command: 'npm test' })`,
   * `play(run, { job: () => 'failure' })`, or just `play(run)` to pass every job in its workflow file.
   */
  play(run: Run, how: Play = {}): Promise<{ conclusion: Conclusion; output: string }> {
    return play(this, run, how);
  }

  /** Unexpired artifacts, oldest first. */
  artifacts(): { id: number; name: string; runId: number; zip: Buffer }[] {
    return this.repo.artifacts
      .filter((artifact) => !isExpired(artifact))
      .map(({ id, name, run, content }) => ({ id, name, runId: run.id, zip: content }));
  }

  /** Stores an artifact without the toolkit's client, and returns its id. */
  addArtifact(run: Run, name: string, zip: Uint8Array): number {
    return storeArtifact(run, { name, content: Buffer.from(zip) }).id;
  }
}
