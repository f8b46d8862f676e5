import { randomBytes } from 'node:crypto';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Refusal } from '../model/refusal.js';
import type { World } from '../model/world.js';
import type { JobRecord, Run } from './runs.js';

/** Whom an ACTIONS_RUNTIME_TOKEN speaks for. */
export interface Runtime {
  run: Run;
  attempt: number;
  job?: JobRecord;
}

export function jobEnvironment(run: Run, job?: JobRecord): Record<string, string> {
  const { repo } = run;
  const { url } = repo.world;
  const onPull = run.event === 'pull_request';
  return {
    CI: 'true',
    GITHUB_ACTIONS: 'true',
    GITHUB_API_URL: url,
    GITHUB_GRAPHQL_URL: `${url}/graphql`,
    // The toolkit takes any host but github.com, *.ghe.com and *.localhost for Enterprise Server, and refuses it.
    GITHUB_SERVER_URL: url.replace('127.0.0.1', 'github.localhost'),
    GITHUB_REPOSITORY: repo.fullName,
    GITHUB_REPOSITORY_ID: String(repo.id),
    GITHUB_REPOSITORY_OWNER: repo.owner.login,
    GITHUB_EVENT_NAME: run.event,
    GITHUB_ACTOR: run.actor,
    GITHUB_ACTOR_ID: String(run.account.id),
    GITHUB_TRIGGERING_ACTOR: run.attempt > 1 ? run.startedBy.account.login : run.actor,
    GITHUB_REF: run.ref,
    GITHUB_REF_NAME: run.ref.split('/').slice(2).join('/'),
    GITHUB_REF_TYPE: run.ref.startsWith('refs/tags/') ? 'tag' : 'branch',
    GITHUB_SHA: run.sha,
    GITHUB_BASE_REF: onPull ? (run.baseBranch ?? '') : '',
    GITHUB_HEAD_REF: onPull ? run.headBranch : '',
    GITHUB_RUN_ID: String(run.id),
    GITHUB_RUN_NUMBER: String(run.number),
    GITHUB_RUN_ATTEMPT: String(run.attempt),
    GITHUB_WORKFLOW: run.name,
    GITHUB_WORKFLOW_REF: `${repo.fullName}/${run.path}@${run.ref}`,
    GITHUB_WORKFLOW_SHA: run.sha,
    GITHUB_EVENT_PATH: eventFile(run),
    GITHUB_RETENTION_DAYS: '90',
    ACTIONS_RESULTS_URL: `${url}/`,
    ACTIONS_RUNTIME_TOKEN: runtimeToken({ run, attempt: run.attempt, job }),
    ACTIONS_CACHE_SERVICE_V2: 'true',
  };
}

function eventFile(run: Run): string {
  const path = join(run.repo.world.directory, `event-${run.id}.json`);
  if (!existsSync(path)) writeFileSync(path, JSON.stringify(run.payload));
  return path;
}

/** The artifact client reads its run and job from the `scp` claim. */
function runtimeToken(runtime: Runtime): string {
  const claims = { scp: `Actions.Results:${runtime.run.id}:${runtime.job?.check.id ?? 0}` };
  const parts = [{ typ: 'JWT', alg: 'HS256' }, claims].map((part) => Buffer.from(JSON.stringify(part)));
  const token = [...parts, randomBytes(32)].map((part) => part.toString('base64url')).join('.');
  runtime.run.repo.world.runtimes.set(token, runtime);
  return token;
}

export function authenticateRuntime(world: World, token: string): Runtime {
  const runtime = world.runtimes.get(token);
  const ended = (runtime?.job?.check ?? runtime?.run)?.status === 'completed';
  if (!runtime || ended || runtime.attempt !== runtime.run.attempt) throw new Refusal(401, 'invalid auth token');
  return runtime;
}
