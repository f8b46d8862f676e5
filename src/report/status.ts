import { committedToday } from '../core/budget/budget.js';
import type { Wait } from '../core/effects.js';
import type { Hold } from '../core/ledger/ledger.js';
import type { Tolerance } from '../core/risk/levels.js';
import { standingTolerance } from '../core/risk/tolerance.js';
import type { Snapshot } from '../core/snapshot.js';
import { plainTitle } from '../core/spec/issue.js';
import { mergedInto } from '../core/stack/progress.js';
import { count, dollars, quote } from '../core/text.js';
import { fit, paragraphs } from './fit.js';
import { bullets, listSection, waitSections, waitSentence } from './waits.js';

export interface EpicStatus {
  number: number;
  title: string;
  approved: boolean;
  tolerance: Tolerance;
  traces: number;
  merged: number;
}

/** The first four keys are PLATE's own. */
export interface Status {
  enabled: boolean;
  risk_tolerance: Tolerance;
  budget_remaining_tokens: number;
  budget_remaining_usd: number | null;
  paused: boolean;
  epics: EpicStatus[];
  holds: Pick<Hold, 'id' | 'kind' | 'issue' | 'tokens' | 'deadline'>[];
  waits: Omit<Wait, 'is'>[];
}

export function epicStatuses(snapshot: Snapshot): EpicStatus[] {
  return snapshot.epics
    .filter(({ state }) => state === 'open')
    .map((epic) => {
      const traces = epic.features.flatMap((feature) => feature.traces).filter(({ state }) => state !== 'dropped');
      return {
        number: epic.number,
        title: plainTitle(epic),
        approved: snapshot.ledger.epics[epic.number]?.approval !== undefined,
        tolerance: standingTolerance(snapshot, epic.number),
        traces: traces.length,
        merged: traces.filter(({ state, number }) => state === 'done' || mergedInto(snapshot, number)).length,
      };
    });
}

export function epicSentence({ number, title, merged, traces, approved, tolerance }: EpicStatus): string {
  const state = approved ? `at tolerance \`${tolerance}\`` : 'not approved';
  return `Epic #${number} ${quote(title, 80)}: ${merged} of ${count(traces, 'Trace')} merged, ${state}.`;
}

export function statusOf(snapshot: Snapshot, waits: readonly Wait[]): Status {
  const { config, ledger, now } = snapshot;
  const { enabled, token_budget: budget, cost_ceiling_usd: ceiling } = config.autonomy;
  const used = committedToday(ledger, now);
  return {
    enabled,
    risk_tolerance: standingTolerance(snapshot),
    budget_remaining_tokens: Math.max(0, budget.daily - used.tokens),
    budget_remaining_usd: ceiling === null ? null : Number(Math.max(0, ceiling - used.usd).toFixed(6)),
    paused: ledger.paused !== undefined,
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

export function tickSummary({ snapshot, did, waits }: Outcome, dryRun: boolean): string {
  const overview = bullets(statusLines(statusOf(snapshot, [])));
  return fit(
    paragraphs(
      '## PLATE autonomy',
      overview,
      ...listSection(dryRun ? 'Would do' : 'Done', did),
      ...waitSections(waits),
    ),
  );
}
