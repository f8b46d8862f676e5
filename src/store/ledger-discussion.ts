import { Failure } from '../core/failure.js';
import { findLedgerBlock, inDoubt, parseLedger } from '../core/ledger/format.js';
import { LEDGER_REF } from '../core/places.js';
import { emptyLedger, type Ledger } from '../core/ledger/ledger.js';
import { markerKey } from '../core/markers.js';
import { quote } from '../core/text.js';
import type { GitHub } from '../github/client.js';
import type { Recent } from '../github/comments.js';
import { type Discussion, listDiscussions, readDiscussion } from '../github/discussions.js';
import { isBot, type People } from '../github/people.js';
import type { Repository } from '../github/repository.js';
import { Sweep } from '../github/sweep.js';

/** With the ref gone we cannot know which App the engine was, and only an App that an admin installed can post at all. */
async function isTrusted(people: People, login: string): Promise<boolean> {
  return isBot(login) || people.mayWrite(login);
}

/** Our Discussion: by the number in the ledger, or else the oldest with our marker that no outsider started. */
export async function findDiscussion(
  sweep: Sweep,
  people: People,
  number: number | undefined,
): Promise<Discussion | undefined> {
  const known = number === undefined ? undefined : await readDiscussion(sweep, number);
  if (known) return known;
  for (const discussion of await listDiscussions(sweep.github)) {
    if (markerKey(discussion.body) === 'dashboard' && (await isTrusted(people, discussion.author))) return discussion;
  }
  return undefined;
}

/** A new ledger. If the engine has lately been at work here then one was lost, and it had handled the commands up to then. */
async function startAfresh(people: People, viewer: string, { commands, marked }: Recent): Promise<Ledger> {
  for (const { id: last, by } of marked.toSorted((a, b) => b.id - a.id)) {
    if (!(await isTrusted(people, by))) continue;
    const handled = commands.filter(({ id }) => id < last).map(({ id, at }) => [id, { at }] as const);
    return inDoubt(
      { ...emptyLedger(), identities: [viewer].filter(isBot), commands: Object.fromEntries(handled) },
      `${LEDGER_REF} and its copy in the Discussion are both gone`,
    );
  }
  return emptyLedger();
}

/** The ref's ledger; when the ref is lost, the Discussion's copy; with neither, a new one. */
export async function readLedger(
  github: GitHub,
  people: People,
  repository: Repository,
  recent: Recent,
): Promise<Ledger> {
  if (repository.ledger) return parseLedger(repository.ledger.text, LEDGER_REF);
  const discussion = repository.discussionsOn ? await findDiscussion(new Sweep(github), people, undefined) : undefined;
  if (!discussion) return startAfresh(people, repository.viewer, recent);
  const source = `Discussion #${discussion.number}`;
  if (discussion.editor && !(await isTrusted(people, discussion.editor))) {
    throw new Failure(
      'input',
      `${LEDGER_REF} is gone, and ${source} was last edited by ${quote(discussion.editor)}, who lacks write access.`,
      'Check its ledger block, then edit it yourself.',
    );
  }
  return { ...parseLedger(findLedgerBlock(discussion.body) ?? '', source), discussion: discussion.number };
}
