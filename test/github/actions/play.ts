import { spawn } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Conclusion } from '../model/checks.js';
import type { ActionsDriver, Job } from './driver.js';
import type { Run } from './runs.js';

type Decide<Outcome> = (job: Job, run: Run) => Outcome | Promise<Outcome>;

export interface Play {
  /** The jobs to report. By default, those of the workflow file, with no matrix expanded. */
  jobs?: string[];
  /** A shell command that each job runs in a fresh checkout of the run's commit. A job fails unless it exits with 0. */
  command?: string;
  /** Decides each job instead. Returning nothing is success. */
  job?: Decide<Conclusion | undefined> | Decide<void>;
}

export async function play(driver: ActionsDriver, run: Run, how: Play) {
  let output = '';
  const { attempt } = run;
  const cancelled = () => run.status === 'completed' || run.attempt !== attempt;
  driver.startRun(run);
  for (const job of (how.jobs ?? run.jobNames).map((name) => driver.queueJob(run, { name }))) {
    job.start();
    if (how.command === undefined) {
      job.complete((await how.job?.(job, run)) ?? 'success');
    } else {
      const result = await runInCheckout(run, job, how.command);
      output += result.output;
      job.print(result.output);
      job.complete(result.passed ? 'success' : 'failure');
    }
    if (cancelled()) return { conclusion: 'cancelled' as const, output };
  }
  driver.completeRun(run);
  return { conclusion: run.conclusion ?? 'success', output };
}

const CHECKOUT = 'git init -q --template= && echo "$1/objects" >.git/objects/info/alternates && git checkout -q "$2"';

async function runInCheckout(run: Run, job: Job, command: string) {
  const parent = join(run.repo.world.directory, 'workspaces');
  mkdirSync(parent, { recursive: true });
  const cwd = mkdtempSync(join(parent, 'job-'));
  const env = { PATH: process.env.PATH, HOME: parent, ...job.environment, GITHUB_WORKSPACE: cwd };
  const script = `${CHECKOUT} && exec sh -ec "$3"`;
  const child = spawn('sh', ['-c', script, 'sh', run.repo.git.directory, run.sha, command], {
    cwd,
    env,
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk: Buffer) => (output += chunk.toString()));
  const status = await new Promise((resolve, reject) => child.on('close', resolve).on('error', reject));
  rmSync(cwd, { recursive: true, force: true });
  return { passed: status === 0, output };
}
