import { renameSync, writeFileSync } from 'node:fs';
import { parse } from 'yaml';
import type { Job, JobOptions, LocalGitHub, Run } from '../github/index.js';
import { AUTONOMY, jobAt, WORK, workflowAt } from '../workflows/files.js';
import type { Workflow } from '../workflows/files.js';
import { PLACEHOLDER_TOKEN } from './act.js';
import type { LogEntry } from './act.js';

export const workflowOf = ({ admin }: LocalGitHub, run: Run): Workflow => parse(admin.file(run.path, run.sha) ?? '');

/** Follows act's log for one run, and reports its jobs under the names and permissions that GitHub would give them. */
export class Jobs {
  private readonly started = new Map<string, Job>();
  private readonly caller: Workflow;
  private legs: string[] = [];

  constructor(
    private readonly github: LocalGitHub,
    private readonly run: Run,
  ) {
    this.caller = workflowOf(github, run);
  }

  /** Returns the job that the entry belongs to, once that job has started. */
  follow(entry: LogEntry): Job | undefined {
    const key = entry.job?.trim() ?? '';
    if (entry.step === 'Set up job' && !this.started.has(key)) {
      this.started.set(key, this.github.actions.startJob(this.run, this.describe(key, entry.jobID ?? '')));
    }
    const job = this.started.get(key);
    if (!job) return undefined;

    if (entry.command === 'set-output' && entry.name === 'matrix' && entry.arg) {
      this.legs = (JSON.parse(entry.arg) as { name: string }[]).map(({ name }) => name);
    }
    const reply = /^job variables wanted in (.*)/.exec(entry.msg)?.[1];
    if (reply) {
      const variables = { placeholder: PLACEHOLDER_TOKEN, token: job.token, environment: job.environment };
      writeFileSync(`${reply}.part`, JSON.stringify(variables));
      renameSync(`${reply}.part`, reply);
    }
    if (entry.jobResult) job.complete(entry.jobResult);
    return job;
  }

  private describe(key: string, id: string): JobOptions {
    const [top] = Object.keys(this.caller.jobs);
    if (key.endsWith(`/${workflowAt(AUTONOMY).name}/${id}`)) {
      return { name: `${top} / ${id}`, permissions: jobAt(AUTONOMY, id).permissions ?? {} };
    }
    if (key.endsWith(`/${workflowAt(WORK).name}/${id}`)) {
      const leg = this.legs.find((name) => key.startsWith(name));
      if (!leg) throw new Error(`act ran "${key}", which is not in the tick's matrix.`);
      return { name: `${top} / ${leg} / ${id}`, permissions: jobAt(WORK, id).permissions ?? {} };
    }
    return { name: id, permissions: this.caller.jobs[id]?.permissions ?? {} };
  }
}
