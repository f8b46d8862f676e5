import type { Wait } from '../effects.js';
import type { Finding } from '../preflight/finding.js';
import { queriesOf } from '../review/review.js';
import type { Tolerance } from '../risk/levels.js';
import { standingTolerance } from '../risk/tolerance.js';
import { blockersOf, featuresBehind } from '../schedule/blockers.js';
import { type Cause, causesOf } from '../schedule/order.js';
import { type Plan, planOf } from '../schedule/plan.js';
import { rootOf } from '../schedule/roots.js';
import type { Snapshot } from '../snapshot.js';
import { overlap } from '../spec/areas.js';
import { type IssueState, plainTitle } from '../spec/issue.js';
import { type Epic, type Feature, unitsOf } from '../spec/tree.js';
import { issueList, quote } from '../text.js';
import { type Cost, costOf, type Merging, mergingOf } from './forecast.js';

/** Why a Feature and its Traces come when they do. */
export interface Timing {
  /** Its blockers by name, and the Features of this plan that they stand for. */
  blockers: string[];
  after: number[];
  /** The earlier Features that it may share files with, and so takes turns with. */
  rivals: number[];
  causes: Cause[];
  /** The root that builds it, where that is another. */
  builtUnder?: number;
}

/** All that a plan comment shows, and nothing more: the comment is written whenever this changes. */
export interface PlanView extends Plan {
  epic: number;
  state: IssueState;
  titles: Record<number, string>;
  /** The units that are complete. */
  done: number[];
  /** Of each open Feature. */
  timing: Record<number, Timing>;
  tolerance: Tolerance;
  approvedBy?: string;
  cost: Cost;
  merging: Merging;
  /** What the agent's review of the spec found. */
  reviewFindings?: Finding[];
  /** Those that are skipped or parked, or were closed as not planned. */
  skipped: { issue: number; reason: string }[];
  needs: Wait[];
}

export function timingsOf(snapshot: Snapshot, epic: Epic): Record<number, Timing> {
  const behind = featuresBehind([epic]);
  const timingOf = (feature: Feature, index: number, open: readonly Feature[]): Timing => {
    const blockers = blockersOf(epic, feature);
    const after = [...new Set(blockers.flatMap(({ number }) => [...(behind.get(number ?? 0) ?? [])]))];
    const earlier = open.slice(0, index).filter(({ number }) => !after.includes(number));
    const root = rootOf(snapshot, feature.number)?.number;
    return {
      blockers: blockers.map(({ name }) => name),
      after,
      rivals: earlier.filter(({ areas }) => overlap(areas, feature.areas)).map(({ number }) => number),
      causes: causesOf(feature),
      builtUnder: root === epic.number ? undefined : root,
    };
  };
  const open = epic.features.filter(({ state }) => state === 'open');
  return Object.fromEntries(open.map((feature, index) => [feature.number, timingOf(feature, index, open)]));
}

export function planView(snapshot: Snapshot, epic: Epic, waits: readonly Wait[]): PlanView {
  const { ledger } = snapshot;
  const units = unitsOf(epic);
  const titles = Object.fromEntries(units.map((issue) => [issue.number, plainTitle(issue)]));
  const open = epic.state === 'open';
  const root = (epic.lone && rootOf(snapshot, epic.number)) ?? epic;
  const tolerance = standingTolerance(snapshot, root.number);
  return {
    ...planOf(epic, snapshot.epics),
    epic: epic.number,
    state: epic.state,
    titles,
    done: units.filter(({ state }) => state === 'done').map(({ number }) => number),
    timing: timingsOf(snapshot, epic),
    tolerance,
    approvedBy: ledger.epics[root.number]?.approval?.by,
    cost: costOf(snapshot, epic),
    merging: mergingOf(snapshot, epic, tolerance),
    reviewFindings: epic.features
      .flatMap((feature) => queriesOf(snapshot, epic, feature))
      .map(({ issues, question }) => ({
        kind: 'contradiction',
        issues,
        message: `${issueList(issues)}: ${quote(question, 300)}`,
      })),
    skipped: units.flatMap(({ number, state }) => {
      const reason = state === 'dropped' ? 'it was closed as not planned' : ledger.items[number]?.parked?.reason;
      return reason && state !== 'done' ? { issue: number, reason } : [];
    }),
    needs: waits.filter(({ until, issue }) => open && until === 'person' && (issue === undefined || issue in titles)),
  };
}
