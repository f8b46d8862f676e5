import { Failure } from '../core/failure.js';
import { apply, type Entry } from '../core/ledger/entries.js';
import { formatLedger } from '../core/ledger/format.js';
import { LEDGER_FILE, LEDGER_REF } from '../core/places.js';
import type { Ledger, Owner } from '../core/ledger/ledger.js';
import { after, type Instant, MINUTE } from '../core/time.js';
import { commitFile } from '../git/commits.js';
import type { Mirror } from '../git/mirror.js';

export const LEASE = 3 * MINUTE;

/**
 * One tick's hold on the ledger. Every change moves `refs/plate/ledger` from the commit that this tick last saw,
 * so of two ticks that read the same ledger only one can act on it.
 */
export class LedgerRef {
  private dirty: boolean;
  private leasedUntil?: Instant;

  constructor(
    private readonly mirror: Mirror,
    private readonly owner: Owner,
    private readonly now: () => Instant,
    private current: Ledger,
    /** Null if the ref does not exist. */
    private commit: string | null,
  ) {
    // A ledger that came from the Discussion, or stands in for a lost one, must go into the ref.
    this.dirty = commit === null && (current.discussion ?? current.paused) !== undefined;
  }

  get ledger(): Ledger {
    return this.current;
  }

  get exists(): boolean {
    return this.dirty || this.commit !== null;
  }

  record(entry: Entry): void {
    const next = apply(this.current, entry);
    this.dirty ||= formatLedger(next) !== formatLedger(this.current);
    this.current = next;
  }

  /** Records what is not worth a commit of its own. It goes with the next, if there is one. */
  jot(entry: Entry): void {
    this.current = apply(this.current, entry);
  }

  /** Call before any write: commits what was recorded, and makes sure of a lease with a good part of its time left. */
  async fence(): Promise<void> {
    if (!this.dirty && (this.leasedUntil ?? '') > after(this.now(), (LEASE * 2) / 3)) return;
    await this.write(after(this.now(), LEASE));
  }

  /** Commits what was recorded, and gives up the lease. */
  async release(): Promise<void> {
    if (this.dirty || this.leasedUntil) await this.write(undefined);
  }

  private async write(until: Instant | undefined): Promise<void> {
    const next = {
      ...this.current,
      revision: this.current.revision + 1,
      lease: until ? { owner: this.owner, until } : undefined,
    };
    // Each commit stands alone, so the ref keeps no history alive.
    const commit = await commitFile(this.mirror, LEDGER_FILE, formatLedger(next), `Ledger ${next.revision}`);
    try {
      await this.mirror.push({ ref: LEDGER_REF, commit, expected: this.commit });
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      if (error.kind === 'changed') throw new Failure('lease', 'Another tick has changed the ledger.', 'Run again.');
      // A refusal here is no single step's, and ends the tick.
      throw new Failure(
        error.kind === 'refused' ? 'unavailable' : error.kind,
        `The ledger cannot be written. ${error.message}`,
        error.fix,
      );
    }
    this.current = next;
    this.commit = commit;
    this.leasedUntil = until;
    this.dirty = false;
  }
}
