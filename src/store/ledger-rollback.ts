import { Failure } from '../core/failure.js';
import type { Entry } from '../core/ledger/entries.js';
import { findLedgerBlock, inDoubt, parseLedger } from '../core/ledger/format.js';
import { LEDGER_REF } from '../core/places.js';
import { type Ledger, total } from '../core/ledger/ledger.js';
import type { Mirror } from '../git/mirror.js';
import { readDiscussion } from '../github/discussions.js';
import type { Repository } from '../github/repository.js';
import type { Sweep } from '../github/sweep.js';

/** This never falls. */
function tokensEverSpent({ spend, earlier }: Ledger): number {
  return total([earlier, ...Object.values(spend)]).tokens;
}

/** A copy that is damaged or in doubt is no evidence against the ref. */
function soundCopy(body: string): Ledger | undefined {
  try {
    const copy = parseLedger(findLedgerBlock(body) ?? '', 'the Discussion');
    return copy.paused?.doubt ? undefined : copy;
  } catch (error) {
    if (error instanceof Failure) return undefined;
    throw error;
  }
}

/**
 * An old ledger that is pushed back, as `git push --mirror` does, has a good seal. The copy is written after the ref, so
 * one that has spent more gives it away. Nothing that grants anything is taken from the copy, which is easier to edit.
 */
export async function noticeRollback(
  mirror: Mirror,
  sweep: Sweep,
  repository: Repository,
  ledger: Ledger,
): Promise<Entry | undefined> {
  if (!repository.ledger || !repository.discussionsOn || !ledger.discussion || ledger.paused?.doubt) return undefined;
  const copy = soundCopy((await readDiscussion(sweep, ledger.discussion))?.body ?? '');
  if (!copy || tokensEverSpent(copy) <= tokensEverSpent(ledger)) return undefined;
  // Another tick may have written both since this one read the ref.
  const latest = (await mirror.list([LEDGER_REF])).find(({ ref }) => ref === LEDGER_REF);
  if (latest?.commit !== repository.ledger.commit) return undefined;
  // Otherwise an old `/plate resume` would be carried out again, and end the doubt unseen.
  const handled = Object.entries(copy.commands).map(([id, { at }]) => [id, { at }] as const);
  const commands = { ...ledger.commands, ...Object.fromEntries(handled) };
  const { paused } = inDoubt(ledger, `${LEDGER_REF} is older than its copy in the Discussion`);
  return { kind: 'ledger', set: { spend: copy.spend, earlier: copy.earlier, commands, paused } };
}
