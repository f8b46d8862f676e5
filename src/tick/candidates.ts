import { statedAutonomy } from '../core/config/config.js';
import { AUTO_MERGE, type Candidate, isProcedureBranch, type Merging } from '../core/merging/candidate.js';
import { turnsOnPushes } from '../core/merging/judge.js';
import { labelTolerance } from '../core/merging/marker.js';
import { remembered } from '../core/remember.js';
import { allowsMerges } from '../core/risk/matrix.js';
import { repositoryTolerance, stopOf } from '../core/risk/tolerance.js';
import type { Snapshot } from '../core/snapshot.js';
import type { OpenPull } from '../core/stack/pull.js';
import { readCiWorkflow } from '../core/stack/workflows.js';
import { digest } from '../core/text.js';
import { readConsent, type Timeline, timelineAsk, wasEjected } from '../github/consent.js';
import { readSpentBranches } from '../github/merges.js';
import { openPullAsk, readOpenPulls } from '../github/pulls.js';
import { aimedAt, type PullSummary, type Repository } from '../github/repository.js';
import { readRules } from '../github/rules.js';
import type { Ask, Sweep } from '../github/sweep.js';
import type { Reading } from './introspect.js';

const memoryOf = remembered<Reading, Map<string, unknown>>(() => new Map());

/** Reads something once in a tick, however often the tick looks again. */
async function once<T>(reading: Reading, key: unknown[], read: () => Promise<T>): Promise<T> {
  const [memory, name] = [memoryOf(reading), digest(key)];
  if (!memory.has(name)) memory.set(name, await read());
  return memory.get(name) as T;
}

export function switchesIn({ marker, plate }: Repository): Pick<Merging, 'marker' | 'section'> {
  return { marker, section: statedAutonomy(plate) };
}

/** PLATE squashes what is labelled, so that method comes first for those. */
async function readBase(
  reading: Reading,
  repository: Repository,
  base: string,
  squash: boolean,
): Promise<Pick<Candidate, 'rules' | 'workflows'> | undefined> {
  const { github } = reading.world;
  const aimed = await aimedAt(github, repository, base);
  if (!aimed) return undefined;
  const mergeMethods = aimed.mergeMethods.toSorted((a, b) => Number(b === 'squash') - Number(a === 'squash'));
  return {
    rules:
      aimed === repository && !squash
        ? reading.once.rules
        : await readRules(github, squash ? { ...aimed, mergeMethods } : aimed),
    workflows: aimed.workflows.flatMap(({ path, text }) => readCiWorkflow(path, text) ?? []),
  };
}

type State = Pick<Snapshot, 'config' | 'ledger' | 'run'>;

/** Whether a pull request is offered for merging, and whether it would be the engine's own if the engine opened it. */
function offersIn(
  repository: Repository,
  state: State,
): (pull: PullSummary) => { offered: boolean; proposed: boolean } {
  const takesLabel = !stopOf(state) && allowsMerges(labelTolerance({ ...state, merging: switchesIn(repository) }));
  const takesOwn = !stopOf(state) && allowsMerges(repositoryTolerance(state));
  return ({ number, branch }) => ({
    offered: (takesLabel && repository.labelled.includes(number)) || Boolean(state.ledger.pulls?.[number]?.queued),
    proposed: takesOwn && isProcedureBranch(branch),
  });
}

/** What `readMerging` will probably ask. */
export function expectedForMerging(repository: Repository, state: State): Ask[] {
  const offerOf = offersIn(repository, state);
  return repository.pulls
    .filter((pull) => Object.values(offerOf(pull)).includes(true))
    .flatMap((pull) => [openPullAsk(pull, repository), timelineAsk(pull)]);
}

/** The pull requests outside `inEpics` that the knob may merge or must take back. With none, it makes no request. */
export async function readMerging(
  reading: Reading,
  sweep: Sweep,
  repository: Repository,
  state: State,
  inEpics: readonly OpenPull[],
): Promise<Merging> {
  const { github } = reading.world;
  const records = state.ledger.pulls ?? {};
  const offerOf = offersIn(repository, state);
  const own = new Set<number>();
  const listed: PullSummary[] = [];
  for (const summary of repository.pulls) {
    if (inEpics.some((pull) => pull.number === summary.number)) continue;
    const { offered, proposed } = offerOf(summary);
    if (proposed && (await reading.isOurs(summary.author))) own.add(summary.number);
    if (offered || own.has(summary.number)) listed.push(summary);
  }
  const pulls = await readOpenPulls(github, listed, repository, sweep);
  const timelines = await sweep.read<Timeline | null>(pulls.map(timelineAsk));
  const candidates: Candidate[] = [];
  for (const [index, pull] of pulls.entries()) {
    const [timeline, isOwn] = [timelines[index], own.has(pull.number) && pull.proposed !== undefined];
    const base = await once(reading, [pull.base, isOwn], () => readBase(reading, repository, pull.base, !isOwn));
    if (!timeline || !base) continue;
    const consent =
      !isOwn && pull.labels.includes(AUTO_MERGE)
        ? await readConsent(github, reading, pull, timeline, false)
        : undefined;
    candidates.push({ pull, own: isOwn, consent, ejected: wasEjected(timeline), ...base });
  }
  const ended = Object.keys(records)
    .map(Number)
    .filter((pull) => records[pull]?.own && !repository.pulls.some(({ number }) => number === pull));
  // GitHub closes a pull request whose head or base is deleted.
  const spent = (await readSpentBranches(github, ended)).filter(
    ({ branch }) => !repository.pulls.some((pull) => pull.branch === branch || pull.base === branch),
  );
  return { ...switchesIn(repository), candidates, spent };
}

/** The snapshot's `merging`, with who has pushed to each pull request whose fate turns on that. */
export async function readPushes(reading: Reading, sweep: Sweep, snapshot: Snapshot): Promise<Snapshot['merging']> {
  const { merging } = snapshot;
  const candidates: Candidate[] = [];
  for (const candidate of merging?.candidates ?? []) {
    const { pull } = candidate;
    const [timeline] = turnsOnPushes(snapshot, candidate) ? await sweep.read<Timeline>([timelineAsk(pull)]) : [];
    const consent = timeline
      ? await once(reading, [pull.number, pull.head, timeline], () =>
          readConsent(reading.world.github, reading, pull, timeline),
        )
      : candidate.consent;
    candidates.push({ ...candidate, consent });
  }
  return merging && { ...merging, candidates };
}
