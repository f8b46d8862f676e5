import { committedToday } from '../core/budget/budget.js';
import { minutesUsed } from '../core/budget/minutes.js';
import { type BudgetDecision, budgetDecision, burnRate, type Pressure, pressureOf } from '../core/budget/pressure.js';
import { outcomesTo, scoreOf } from '../core/budget/score.js';
import type { Wait } from '../core/effects.js';
import type { Hold } from '../core/ledger/ledger.js';
import type { Tolerance } from '../core/risk/levels.js';
import { scheduleStatus } from '../core/procedures/schedule.js';
import { standingTolerance } from '../core/risk/tolerance.js';
import type { Snapshot } from '../core/snapshot.js';
import { plainTitle } from '../core/spec/issue.js';
import type { Epic } from '../core/spec/tree.js';
import { mergedInto } from '../core/stack/progress.js';
import { count, dollars, quote } from '../core/text.js';
import { dayOf, type Instant } from '../core/time.js';
import { waitSentence } from './waits.js';

export interface EpicStatus {
  number: number;
  title: string;
  approved: boolean;
  tolerance: Tolerance;
  traces: number;
  merged: number;
}

/** The keys down to `budget_decision` are PLATE's own. */
export interface Status {
  enabled: boolean;
  risk_tolerance: Tolerance;
  budget_remaining_tokens: number;
  budget_remaining_usd: number | null;
  last_cycle: Instant | null;
  next_scheduled: Instant | null;
  autopilot_score: number;
  burn_rate: number;
  due_procedures: string[];
  /** A sentence for each thing that waits for a person. */
  open_human_checkpoints: string[];
  /** Work that the governor is holding back just now. */
  throttled_actions: number;
  budget_decision: BudgetDecision;
  budget_pressure: Pressure;
  /** These three cover the score's 30 days. */
  cycles_run: number;
  prs_auto_merged: number;
  gaps_closed: number;
  runner_minutes: { today: number; month: number };
  paused: boolean;
  epics: EpicStatus[];
  holds: Pick<Hold, 'id' | 'kind' | 'issue' | 'tokens' | 'deadline'>[];
  waits: Omit<Wait, 'is'>[];
}

export function epicStatusOf(snapshot: Snapshot, epic: Epic): EpicStatus {
  const traces = epic.features.flatMap((feature) => feature.traces).filter(({ state }) => state !== 'dropped');
  return {
    number: epic.number,
    title: plainTitle(epic),
    approved: snapshot.ledger.epics[epic.number]?.approval !== undefined,
    tolerance: standingTolerance(snapshot, epic.number),
    traces: traces.length,
    merged: traces.filter(({ state, number }) => state === 'done' || mergedInto(snapshot, number)).length,
  };
}

export function epicStatuses(snapshot: Snapshot): EpicStatus[] {
  return snapshot.epics.filter(({ state }) => state === 'open').map((epic) => epicStatusOf(snapshot, epic));
}

export function epicSentence({ number, title, merged, traces, approved, tolerance }: EpicStatus): string {
  const state = approved ? `at tolerance \`${tolerance}\`` : 'not approved';
  return `Epic #${number} ${quote(title, 80)}: ${merged} of ${count(traces, 'Trace')} merged, ${state}.`;
}

export function statusOf(snapshot: Snapshot, waits: readonly Wait[]): Status {
  const { config, ledger, now } = snapshot;
  const { enabled, token_budget: budget, cost_ceiling_usd: ceiling } = config.autonomy;
  const used = committedToday(ledger, now);
  const outcomes = outcomesTo(ledger, dayOf(now));
  const decision = budgetDecision(snapshot);
  return {
    enabled,
    risk_tolerance: standingTolerance(snapshot),
    budget_remaining_tokens: Math.max(0, budget.daily - used.tokens),
    budget_remaining_usd: ceiling === null ? null : Number(Math.max(0, ceiling - used.usd).toFixed(6)),
    last_cycle: ledger.history?.lastCycle?.at ?? null,
    ...scheduleStatus(snapshot),
    autopilot_score: scoreOf(outcomes),
    burn_rate: burnRate(snapshot),
    open_human_checkpoints: waits.filter(({ until }) => until === 'person').map(waitSentence),
    throttled_actions: waits.filter(({ throttled }) => throttled).length,
    budget_decision: decision,
    budget_pressure: pressureOf(snapshot),
    cycles_run: outcomes.cycles ?? 0,
    prs_auto_merged: outcomes.merged ?? 0,
    gaps_closed: outcomes.gapsClosed ?? 0,
    runner_minutes: minutesUsed(ledger, now),
    paused: ledger.paused !== undefined || decision === 'pause',
    epics: epicStatuses(snapshot),
    holds: Object.values(ledger.holds).map(({ id, kind, issue, tokens, deadline }) => ({
      id,
      kind,
      issue,
      tokens,
      deadline,
    })),
    waits: waits.map(({ issue, what, until, reason, fix }) => ({ issue, what, until, reason, fix })),
  };
}

export function statusLines(status: Status): string[] {
  const money = status.budget_remaining_usd === null ? '' : ` and ${dollars(status.budget_remaining_usd)}`;
  return [
    `The tolerance is \`${status.risk_tolerance}\`, with ${count(status.budget_remaining_tokens, 'token')}${money} left today.`,
    `The autopilot score is ${status.autopilot_score}, with ${count(status.cycles_run, 'cycle')} run, ${count(status.prs_auto_merged, 'pull request')} auto-merged and ${count(status.gaps_closed, 'gap')} closed in 30 days; today's burn rate is ${status.burn_rate}%.`,
    ...(status.epics.length > 0
      ? status.epics.map(epicSentence)
      : ['No Epic is under way; comment `/plate plan` on one to start.']),
    ...status.waits.map(waitSentence),
  ];
}

interface Outcome {
  snapshot: Snapshot;
  did: string[];
  waits: Wait[];
}

/** For machines: the status after a run, and what it did, under PLATE's name for that. */
export function tickReport({ snapshot, did, waits }: Outcome): Status & { actions_taken: string[] } {
  return { ...statusOf(snapshot, waits), actions_taken: did };
}
