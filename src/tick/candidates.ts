import { statedAutonomy } from '../core/config/config.js';
import { AUTO_MERGE, type Candidate, isProcedureBranch, type Merging } from '../core/merging/candidate.js';
import { labelTolerance } from '../core/merging/marker.js';
import { remembered } from '../core/remember.js';
import { allowsMerges } from '../core/risk/matrix.js';
import { repositoryTolerance, stopOf } from '../core/risk/tolerance.js';
import type { Snapshot } from '../core/snapshot.js';
import type { OpenPull } from '../core/stack/pull.js';
import { readCiWorkflow } from '../core/stack/workflows.js';
import { digest } from '../core/text.js';
import { readConsent, readTimelines, wasEjected } from '../github/consent.js';
import { readSpentBranches } from '../github/merges.js';
import { readOpenPulls } from '../github/pulls.js';
import { aimedAt, type PullSummary, type Repository } from '../github/repository.js';
import { readRules } from '../github/rules.js';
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

/** The pull requests outside `inEpics` that the knob may merge or must take back. With none, it makes no request. */
export async function readMerging(
  reading: Reading,
  repository: Repository,
  state: Pick<Snapshot, 'config' | 'ledger' | 'run'>,
  inEpics: readonly OpenPull[],
): Promise<Merging> {
  const { github } = reading.world;
  const switches = { ...state, merging: switchesIn(repository) };
  const records = state.ledger.pulls ?? {};
  const takesLabel = !stopOf(state) && allowsMerges(labelTolerance(switches));
  const takesOwn = !stopOf(state) && allowsMerges(repositoryTolerance(state));
  const own = new Set<number>();
  const listed: PullSummary[] = [];
  for (const summary of repository.pulls) {
    const { number, branch, author } = summary;
    if (inEpics.some((pull) => pull.number === number)) continue;
    if (takesOwn && isProcedureBranch(branch) && (await reading.isOurs(author))) own.add(number);
    if (own.has(number) || (takesLabel && repository.labelled.includes(number)) || records[number]?.queued)
      listed.push(summary);
  }
  const pulls = await readOpenPulls(github, listed, repository);
  const timelines = await readTimelines(github, pulls);
  const candidates: Candidate[] = [];
  for (const [index, pull] of pulls.entries()) {
    const [timeline, isOwn] = [timelines[index], own.has(pull.number) && pull.proposed !== undefined];
    const base = await once(reading, [pull.base, isOwn], () => readBase(reading, repository, pull.base, !isOwn));
    if (!timeline || !base) continue;
    const consent =
      !isOwn && pull.labels.includes(AUTO_MERGE)
        ? await once(reading, [pull.number, pull.head, timeline], () => readConsent(github, reading, pull, timeline))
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
  return { ...switches.merging, candidates, spent };
}
