import { Failure } from '../core/failure.js';
import { billedMinutes } from '../core/ledger/history.js';
import type { Hold, Owner } from '../core/ledger/ledger.js';
import { after, type Instant, MINUTE } from '../core/time.js';
import { artifactName, checkSize, type Ending, type Footprint } from '../core/work/result.js';
import type { Mirror } from '../git/mirror.js';
import type { GitHub } from '../github/client.js';
import { type Artifact, downloadArtifact, isRunOver, type Job, readArtifacts, readJobs } from '../github/runs.js';
import { hasGone, isSameProcess } from './owners.js';
import { inspectResult, unzipResult } from './result-files.js';
import type { ResultFiles, ResultFolders } from './result-folders.js';

/** A worker that stops at its deadline still needs time to hand in its result. */
const HAND_IN = 5 * MINUTE;

export interface Sources {
  github: GitHub;
  mirror: Mirror;
  folders: ResultFolders;
  owner: Owner;
}

interface RunState {
  over: boolean;
  jobs: Job[];
  artifacts: Artifact[];
}

function jobOf({ id }: Hold, jobs: readonly Job[]): Job | undefined {
  return jobs.find(({ name }) => name.includes(id) && !name.endsWith('wake'));
}

/**
 * Jobs before artifacts: whatever had ended by one reading has left its traces by the next. The run itself is asked only
 * about a hold whose jobs leave a doubt, and if it is over, its jobs are read again.
 */
async function readRun(github: GitHub, owner: Owner, holds: readonly Hold[]): Promise<RunState> {
  const seen = await readJobs(github, owner);
  const isWoken = ({ id }: Hold): boolean => seen.some(({ name }) => name.includes(id) && name.endsWith('wake'));
  const isClear = (hold: Hold): boolean => {
    const job = jobOf(hold, seen);
    return job !== undefined && (!job.over || isWoken(hold));
  };
  const over = !holds.every(isClear) && (await isRunOver(github, owner));
  return { over, jobs: over ? await readJobs(github, owner) : seen, artifacts: await readArtifacts(github, owner) };
}

async function fromJob(
  github: GitHub,
  hold: Hold,
  { over, jobs, artifacts }: RunState,
): Promise<ResultFiles | Ending | undefined> {
  const artifact = artifacts.find(({ name }) => name === artifactName(hold.id));
  if (artifact) {
    checkSize(artifact.bytes);
    return unzipResult(await downloadArtifact(github, artifact));
  }
  const job = jobOf(hold, jobs);
  if (!(job?.over ?? over)) return undefined;
  // With no job of its own, it provably never started only if nothing ran but the tick.
  const unstarted = job
    ? !job.started
    : jobs.length > 0 && jobs.every(({ name, started }) => !started || name.endsWith('/ tick'));
  return unstarted ? { kind: 'unstarted' } : { kind: 'lost', reason: 'its job ended without a result' };
}

/** A leg's wake job may not have been created yet, and is then counted as the minute that it will take. */
function footprintOf({ id }: Hold, { jobs, artifacts, over }: RunState, now: Instant): Footprint {
  const own = jobs.filter(({ name, started }) => started && name.includes(id));
  const unwoken = !over && own.length > 0 && !own.some(({ name }) => name.endsWith('wake'));
  return {
    minutes: own.reduce((sum, { from, to }) => sum + billedMinutes(from, to ?? now), Number(unwoken)),
    artifact: artifacts.find(({ name }) => name === artifactName(id))?.id,
  };
}

async function fromProcess({ github, folders, owner }: Sources, hold: Hold): Promise<ResultFiles | Ending | undefined> {
  const gone = await hasGone(github, owner, hold.owner);
  const here = hold.owner.place === owner.place;
  if (here && !folders.hasStarted(hold.id) && (gone || isSameProcess(hold.owner, owner))) return { kind: 'unstarted' };
  const files = here ? await folders.read(hold.id) : undefined;
  return files ?? (gone ? { kind: 'lost', reason: 'its process ended without a result' } : undefined);
}

/** How each hold's work ended. One that is queued or running has no entry. */
export async function readEndings(
  sources: Sources,
  holds: readonly Hold[],
  now: Instant,
  protectedPaths: readonly string[],
): Promise<Map<string, Ending>> {
  const { github, mirror } = sources;
  const runs = new Map<string, RunState>();
  const runOf = ({ owner }: Hold): string => `${owner.run}/${owner.attempt}`;
  const find = async (hold: Hold): Promise<ResultFiles | Ending | undefined> => {
    if (hold.owner.host !== 'workflow') return fromProcess(sources, hold);
    const together = holds.filter((other) => runOf(other) === runOf(hold));
    const run = runs.get(runOf(hold)) ?? (await readRun(github, hold.owner, together));
    runs.set(runOf(hold), run);
    return fromJob(github, hold, run);
  };
  const endings = new Map<string, Ending>();
  for (const hold of holds) {
    try {
      const found = await find(hold);
      if (found)
        endings.set(
          hold.id,
          'kind' in found ? found : { kind: 'result', ...(await inspectResult(mirror, hold, found, protectedPaths)) },
        );
      else if (now > after(hold.deadline, HAND_IN))
        endings.set(hold.id, { kind: 'lost', reason: 'it left no result by its deadline' });
    } catch (error) {
      if (!(error instanceof Failure) || error.kind !== 'input') throw error;
      endings.set(hold.id, { kind: 'lost', reason: `its result was refused: ${error.message}` });
    }
    const [ending, run] = [endings.get(hold.id), runs.get(runOf(hold))];
    if (ending && run) endings.set(hold.id, { ...ending, ...footprintOf(hold, run, now) });
  }
  return endings;
}
