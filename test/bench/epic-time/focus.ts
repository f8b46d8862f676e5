import type { Snapshot } from '../../../src/core/snapshot.js';
import type { Epic, Feature } from '../../../src/core/spec/tree.js';
import { issueOfBranch } from '../../../src/core/stack/branches.js';
import { present } from '../../fixtures/present.js';

const areaOf = ({ areas }: Feature): string | undefined => areas[0];

/**
 * Leaves out of a snapshot the Features to which nothing has happened since the last tick, which makes an Epic many
 * times cheaper to play. With no limit on work, Features meet only at the target. So while one is being delivered a
 * tick also sees the others that are, those of their areas, and those that are blocked; and when one closes, it sees them all.
 * epic-time.test.ts holds that this changes no outcome.
 */
export class Focus {
  private readonly featureOf = new Map<number, number>();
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

  on(snapshot: Snapshot): Snapshot {
    const { stirred } = this;
    if (!stirred) return snapshot;
    const whole = present(snapshot.epics[0]);
    const isShown = (issue = 0): boolean => stirred.has(this.featureOf.get(issue) ?? 0);
    const merged = new Set(snapshot.ended.map(({ branch }) => issueOfBranch(branch)));
    const isDelivering = ({ traces }: Feature): boolean => traces.every(({ number }) => merged.has(number));
    const shown = (): Feature[] => whole.features.filter(({ number }) => stirred.has(number));
    if (shown().some(({ state }) => state !== 'open')) {
      this.stirred = undefined;
      return snapshot;
    }
    if (shown().some(isDelivering)) {
      const open = whole.features.filter(({ state }) => state === 'open');
      const areas = new Set(open.filter(isDelivering).map(areaOf));
      for (const feature of open)
        if (areas.has(areaOf(feature)) || feature.blockers.some(({ state }) => state === 'open'))
          stirred.add(feature.number);
    }
    if (this.narrowed?.whole !== whole || this.narrowed.size !== stirred.size)
      this.narrowed = { whole, size: stirred.size, epics: [{ ...whole, features: shown() }] };
    const items = Object.entries(snapshot.ledger.items).filter(([issue]) => isShown(Number(issue)));
    return {
      ...snapshot,
      epics: this.narrowed.epics,
      ledger: { ...snapshot.ledger, items: Object.fromEntries(items) },
      open: snapshot.open.filter(({ branch }) => isShown(issueOfBranch(branch))),
      ended: snapshot.ended.filter(({ branch }) => isShown(issueOfBranch(branch))),
    };
  }
}
