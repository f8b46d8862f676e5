import type { Snapshot } from '../../../src/core/snapshot.js';
import type { Epic, Feature } from '../../../src/core/spec/tree.js';
import { issueOfBranch } from '../../../src/core/stack/branches.js';
import { present } from '../../fixtures/present.js';

const areaOf = ({ areas }: Feature): string | undefined => areas[0];

/** Spares `decideNext` the plan comment, which starts no job. It writes one only for the Epics that it can list. */
export function withoutPlanComment(snapshot: Snapshot): Snapshot {
  return { ...snapshot, ledger: { ...snapshot.ledger, epics: Object.create(snapshot.ledger.epics) } };
}

/**
 * Leaves out of a snapshot the Features to which nothing has happened since the last tick, which makes an Epic many
 * times cheaper to play. With no limit on work, Features meet only at the target. So while one is being delivered a
 * tick also sees the others that are, those of their areas, and those that are blocked; and when one closes, those that it frees, with theirs.
 * epic-time.test.ts holds that this changes no outcome.
 */
export class Focus {
  private readonly featureOf = new Map<number, number>();
  private readonly issues = new Map<string, number | undefined>();
  /** None stands for all. */
  private stirred?: Set<number>;
  private narrowed?: { whole: Epic; size: number; epics: Epic[] };

  constructor({ features }: Epic) {
    for (const feature of features)
      for (const { number } of [feature, ...feature.traces]) this.featureOf.set(number, feature.number);
  }

  stir(issue: number): void {
    this.stirred?.add(present(this.featureOf.get(issue)));
  }

  /** After a tick. */
  rest(): void {
    [this.stirred, this.narrowed] = [new Set(), undefined];
  }

  private issueOf(branch: string): number | undefined {
    return this.issues.getOrInsertComputed(branch, issueOfBranch);
  }

  on(snapshot: Snapshot): Snapshot {
    const { stirred } = this;
    if (!stirred) return snapshot;
    const whole = present(snapshot.epics[0]);
    const isShown = (issue = 0): boolean => stirred.has(this.featureOf.get(issue) ?? 0);
    const merged = new Set(snapshot.ended.map(({ branch }) => this.issueOf(branch)));
    const isDelivering = ({ traces }: Feature): boolean => traces.every(({ number }) => merged.has(number));
    const shown = (): Feature[] => whole.features.filter(({ number }) => stirred.has(number));
    const leaving = shown().filter((feature) => feature.state !== 'open' || isDelivering(feature));
    if (leaving.length > 0) {
      const open = whole.features.filter(({ state }) => state === 'open');
      const isBlocked = ({ blockers }: Feature): boolean => blockers.some(({ state }) => state === 'open');
      const freed = open.filter(({ blockers }) =>
        blockers.some(({ number, state }) => state !== 'open' && isShown(number)),
      );
      const areas = new Set([...leaving, ...freed, ...open.filter(isDelivering)].map(areaOf));
      for (const feature of open) if (areas.has(areaOf(feature)) || isBlocked(feature)) stirred.add(feature.number);
    }
    if (this.narrowed?.whole !== whole || this.narrowed.size !== stirred.size)
      this.narrowed = { whole, size: stirred.size, epics: [{ ...whole, features: shown() }] };
    const items = Object.entries(snapshot.ledger.items).filter(([issue]) => isShown(Number(issue)));
    return {
      ...snapshot,
      epics: this.narrowed.epics,
      ledger: { ...snapshot.ledger, items: Object.fromEntries(items) },
      branches: snapshot.branches.filter(({ name }) => isShown(this.issueOf(name))),
      open: snapshot.open.filter(({ branch }) => isShown(this.issueOf(branch))),
      ended: snapshot.ended.filter(({ branch }) => isShown(this.issueOf(branch))),
    };
  }
}
