import type { Write } from '../core/effects.js';
import type { Entry } from '../core/ledger/entries.js';
import type { Saved } from '../core/ledger/ledger.js';
import type { Snapshot } from '../core/snapshot.js';
import { locate } from '../core/spec/tree.js';
import { resultsPrefix, traceTrailer } from '../core/stack/branches.js';
import { extend } from '../core/work/dossier.js';
import { commitTree, replay, startOf } from '../git/commits.js';
import type { Mirror } from '../git/mirror.js';
import { commitMessage } from '../report/pull.js';
import { keepDossier, readDossier } from '../store/dossiers.js';

type Of<Kind> = Extract<Write, { kind: Kind }>;

/** Each commit gets a ref of its own, so the one that the ledger names is never overwritten. */
async function keep(mirror: Mirror, issue: number, saved: Saved): Promise<Entry> {
  await mirror.push({ ref: `${resultsPrefix(issue)}${saved.head}`, commit: saved.head, expected: null });
  return { kind: 'item', issue, set: { saved, conflict: undefined } };
}

/** The commit is the tick's own. Of the agent's work, only the tree gets through. */
export async function save(mirror: Mirror, { epics }: Snapshot, { issue, at, work }: Of<'save'>): Promise<Entry> {
  const trace = locate(epics, issue)?.trace;
  const message = trace ? commitMessage(trace) : `Save unfinished work\n\n${traceTrailer(issue)}\n`;
  return keep(mirror, issue, { ...work, head: await commitTree(mirror, work.tree, work.base, message, at) });
}

export async function file(mirror: Mirror, { ledger }: Snapshot, { issue, at, add }: Of<'file'>): Promise<Entry> {
  const earlier = await readDossier(mirror, issue, ledger.items[issue]?.dossier);
  return { kind: 'item', issue, set: { dossier: await keepDossier(mirror, issue, extend(earlier, add), at) } };
}

export async function replaySaved(
  mirror: Mirror,
  { issue, by, head, from, onto, on, replaces }: Of<'replay'>,
): Promise<Entry> {
  await mirror.fetch(head, onto);
  const start = by === 'merge' ? undefined : (from ?? (await startOf(mirror, head, onto, traceTrailer(issue))));
  const moved = await replay(mirror, head, onto, start);
  if (!moved) return { kind: 'item', issue, set: { conflict: { head, onto } } };
  if (moved.oid !== onto) return keep(mirror, issue, { head: moved.oid, tree: moved.tree, base: onto, on, replaces });
  const parked = {
    reason: 'its whole change is already on the branch below it',
    fix: `Close #${issue}, and its pull request if it has one.`,
  };
  return { kind: 'item', issue, set: { parked } };
}

export async function push(mirror: Mirror, { branch, commit, expected }: Of<'push'>): Promise<void> {
  if (commit) await mirror.fetch(commit);
  await mirror.push({ ref: `refs/heads/${branch}`, commit, expected });
}

export async function dropSaved(mirror: Mirror, { issues }: Of<'dropSaved'>): Promise<void> {
  const refs = await mirror.list(issues.map(resultsPrefix));
  if (refs.length > 0) await mirror.push(...refs.map(({ ref, commit }) => ({ ref, commit: null, expected: commit })));
}
