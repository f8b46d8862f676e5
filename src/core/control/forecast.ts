import type { Engine } from '../config/config.js';
import { holdSize } from '../budget/budget.js';
import { total, type Usage } from '../ledger/ledger.js';
import { remembered } from '../remember.js';
import { classify } from '../risk/diff.js';
import { highest, reviewLabel, type Risk, type Tolerance } from '../risk/levels.js';
import { allows } from '../risk/matrix.js';
import { riskOf, whyHumanOnly } from '../risk/pull-risk.js';
import { isLabelledBuilt } from '../schedule/standing.js';
import type { Snapshot } from '../snapshot.js';
import type { Epic, Feature, Trace } from '../spec/tree.js';
import { branchOf, mergedInto, openPullOf } from '../stack/progress.js';
import { count, quote } from '../text.js';

/** What the rest of a plan is likely to take. It leaves out today's spend, which would change it at every tick. */
export interface Cost {
  /** The Traces that an agent has yet to build. */
  builds: number;
  /** One hold for each. */
  likely: Usage;
  attempts: number;
  daily: { tokens: number; usd: number | null };
  /** The UTC days that the caps spread it over. Absent when one hold alone is over a cap. */
  days?: number;
}

/** Traces, and staged Features for their own pull requests, by whether they will merge by themselves. */
export interface Merging {
  unattended: number[];
  attended: { issues: number[]; reason: string }[];
}

function remaining(snapshot: Snapshot, epic: Epic): { feature: Feature; traces: Trace[] }[] {
  const isLive = ({ number, state }: Feature | Trace): boolean =>
    state === 'open' && !snapshot.ledger.items[number]?.parked;
  return epic.features.filter(isLive).map((feature) => ({
    feature,
    traces: feature.traces.filter((trace) => isLive(trace) && !mergedInto(snapshot, trace.number)),
  }));
}

function whyNotBuilt(snapshot: Snapshot, epic: Epic, feature: Feature, trace: Trace): string | undefined {
  return whyHumanOnly(snapshot, [...epic.labels, ...feature.labels, ...trace.labels], trace.areas);
}

export function costOf(snapshot: Snapshot, epic: Epic): Cost {
  const { config } = snapshot;
  const isBuilt = ({ number, labels }: Trace): boolean =>
    isLabelledBuilt({ labels }) || Boolean(openPullOf(snapshot, number) ?? branchOf(snapshot, number));
  const builds = remaining(snapshot, epic).flatMap(({ feature, traces }) =>
    traces.filter((trace) => !isBuilt(trace) && !whyNotBuilt(snapshot, epic, feature, trace)),
  );
  const hold = holdSize(config);
  const { token_budget: budget, cost_ceiling_usd: ceiling } = config.autonomy;
  const byTokens =
    budget.action === 'warn' ? Infinity : hold.tokens > budget.per_cycle ? 0 : budget.daily / hold.tokens;
  // The margin keeps 0.6 / 0.2 from rounding down to 2.
  const perDay = Math.floor(Math.min(byTokens, ceiling === null ? Infinity : ceiling / hold.usd) + 1e-9);
  return {
    builds: builds.length,
    likely: total(builds.map(() => hold)),
    attempts: config.engine.max_attempts,
    daily: { tokens: budget.daily, usd: ceiling },
    days: perDay > 0 ? Math.max(1, Math.ceil(builds.length / perDay)) : undefined,
  };
}

const riskOfAreas = remembered((rules: Engine['risk_rules']) =>
  remembered((paths: readonly string[]): Risk => classify({ paths }, rules)?.risk ?? 'low'),
);

/** It goes by the labels and files that the issues declare. A diff may yet raise a pull request's risk. */
export function mergingOf(snapshot: Snapshot, epic: Epic, tolerance: Tolerance): Merging {
  const { rules, config } = snapshot;
  const whyWaits = (behind: readonly (Epic | Feature | Trace)[], reviewed: boolean): string | undefined => {
    const labels = behind.flatMap((issue) => issue.labels);
    const shown = behind.map((issue) =>
      'buildsOn' in issue ? riskOfAreas(config.engine.risk_rules)(issue.areas) : 'low',
    );
    const [label, risk] = [reviewLabel(labels), highest([riskOf(snapshot, labels), ...shown])];
    if (label) return `it is labelled ${quote(label)}`;
    if (!allows(tolerance, 'merging', risk)) return `its risk is \`${risk}\`, above the tolerance`;
    return reviewed && rules.approvals > 0 ? `it needs ${count(rules.approvals, 'approving review')}` : undefined;
  };
  const pulls = remaining(snapshot, epic).flatMap(({ feature, traces }) => {
    const staged = feature.delivery === 'staged';
    const own = traces.map((trace) => {
      const byHand = whyNotBuilt(snapshot, epic, feature, trace);
      const reason = byHand
        ? `a person builds it, because ${byHand}`
        : whyWaits([epic, feature, trace], !staged || config.engine.trace_reviews);
      return { issue: trace.number, reason };
    });
    const live = feature.traces.filter(({ state }) => state !== 'dropped');
    return staged && live.length > 0
      ? [...own, { issue: feature.number, reason: whyWaits([epic, feature, ...live], true) }]
      : own;
  });
  const groups = [...Map.groupBy(pulls, ({ reason }) => reason)].map(([reason, group]) => ({
    reason,
    issues: group.map(({ issue }) => issue),
  }));
  return {
    unattended: groups.find(({ reason }) => !reason)?.issues ?? [],
    attended: groups.flatMap(({ issues, reason }) => (reason ? { issues, reason } : [])),
  };
}
