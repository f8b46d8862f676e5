import type { Write } from '../core/effects.js';
import type { Entry } from '../core/ledger/entries.js';
import type { Item, Saved } from '../core/ledger/item.js';
import type { Snapshot } from '../core/snapshot.js';
import { locate } from '../core/spec/tree.js';
import { resultsPrefix, traceTrailer } from '../core/stack/branches.js';
import { foreignTo } from '../core/stack/foreign.js';
import { extend } from '../core/work/dossier.js';
import { commitTree, treeOf } from '../git/commits.js';
import { isConventional } from '../git/conventions.js';
import { ownCommits } from '../git/history.js';
import type { Mirror } from '../git/mirror.js';
import { type Move, replay } from '../git/replay.js';
import { commitMessage, repairMessage } from '../report/pull.js';
import { keepDossier, readDossier } from '../store/dossiers.js';
import { dropKept } from '../store/kept.js';

type Of<Kind> = Extract<Write, { kind: Kind }>;

/** Each commit gets a ref of its own, so the one that the ledger names is never overwritten. */
export async function keep(mirror: Mirror, issue: number, commit: string): Promise<string> {
  await mirror.push({ ref: `${resultsPrefix(issue)}${commit}`, commit, expected: null });
  return commit;
}

async function keepSaved(mirror: Mirror, issue: number, saved: Saved, set: Partial<Item> = {}): Promise<Entry> {
  await keep(mirror, issue, saved.head);
  return { kind: 'item', issue, set: { ...set, saved, conflict: undefined } };
}

export async function usesConventional(mirror: Mirror, { target }: Snapshot): Promise<boolean> {
  await mirror.fetchLatest(target.oid);
  return isConventional(await mirror.open(), target.oid);
}

/** The commit is the tick's own. Of the agent's work, only the tree gets through. */
export async function save(mirror: Mirror, snapshot: Snapshot, { issue, at, work }: Of<'save'>): Promise<Entry> {
  const { trace } = locate(snapshot.epics, issue) ?? {};
  const { repair } = snapshot.ledger.items[issue] ?? {};
  const conventional = await usesConventional(mirror, snapshot);
  if (!repair) {
    const message = trace ? commitMessage(trace, conventional) : `Save unfinished work\n\n${traceTrailer(issue)}\n`;
    return keepSaved(mirror, issue, { ...work, head: await commitTree(mirror, work.tree, work.base, message, at) });
  }
  const { top, head: replaces } = repair;
  await mirror.fetch(top);
  const unchanged = (await treeOf(mirror, top)) === work.tree;
  const head = unchanged
    ? top
    : await commitTree(mirror, work.tree, top, repairMessage(repair, trace, conventional), at);
  return keepSaved(mirror, issue, { ...work, head, replaces }, { repair: { ...repair, moved: undefined } });
}

export async function file(mirror: Mirror, { ledger }: Snapshot, { issue, at, add }: Of<'file'>): Promise<Entry> {
  const earlier = await readDossier(mirror, issue, ledger.items[issue]?.dossier);
  return { kind: 'item', issue, set: { dossier: await keepDossier(mirror, issue, extend(earlier, add), at) } };
}

/** How a branch gets onto another commit. A feature branch is shared history, so it is never rebased. */
export async function moveOf(
  mirror: Mirror,
  snapshot: Snapshot,
  { issue, head, from, onto }: Pick<Of<'replay'>, 'issue' | 'head' | 'from' | 'onto'>,
): Promise<Move> {
  await mirror.fetch(head, onto);
  if (!locate(snapshot.epics, issue)?.trace) return { head, onto };
  const foreign = foreignTo(snapshot, issue);
  const landed = from ? [...foreign.landed, from] : foreign.landed;
  return { head, onto, picks: await ownCommits(mirror, head, onto, issue, { ...foreign, landed }) };
}

export async function replaySaved(mirror: Mirror, snapshot: Snapshot, write: Of<'replay'>): Promise<Entry> {
  const { issue, head, onto, on, replaces } = write;
  const { oid, tree, conflicts } = await replay(mirror, await moveOf(mirror, snapshot, write));
  if (conflicts.length > 0) return { kind: 'item', issue, set: { conflict: { head, onto } } };
  if (oid !== onto) return keepSaved(mirror, issue, { head: oid, tree, base: onto, on, replaces });
  const parked = {
    reason: 'its whole change is already on the branch below it',
    fix: `Close #${issue}, and its pull request if it has one.`,
  };
  return { kind: 'item', issue, set: { parked } };
}

export async function push(mirror: Mirror, { branch, commit, expected }: Of<'push'>): Promise<void> {
  if (commit && !mirror.hasPushed(commit)) await mirror.fetchLatest(commit);
  await mirror.push({ ref: `refs/heads/${branch}`, commit, expected });
}

export function dropSaved(mirror: Mirror, { issues }: Of<'dropSaved'>): Promise<void> {
  return dropKept(mirror, issues.map(resultsPrefix));
}
