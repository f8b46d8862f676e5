import type { Usage } from '../core/ledger/ledger.js';
import { type End, WHY_ENDED } from '../core/passes/passes.js';
import { count, dollars, list, quote } from '../core/text.js';
import type { Result } from '../core/work/result.js';
import { blockedClause, refusalNote } from '../core/work/verdict.js';

/** How `iterate` went. */
export interface Iterated extends Pick<Result, 'blocked' | 'fault' | 'problem' | 'refusedHosts' | 'ranOut' | 'needs'> {
  /** Whether `until` succeeds on what is now in the working tree, and the agent was not blocked. */
  ok: boolean;
  until: string;
  met: boolean;
  /** Absent when the work was cut short. */
  end?: End;
  passes: number;
  usage: Usage;
  metered: boolean;
  changed: string[];
  withheld?: string;
  warnings: string[];
  patch: string;
  transcript: string;
}

function ending({ end, blocked, fault, problem = '' }: Iterated): string {
  if (blocked) return `It stopped because ${blockedClause(blocked)}.`;
  if (fault) return `It could not go on: ${quote(fault.reason, 400)}. ${fault.fix}`;
  if (!end) return `It was cut short: ${quote(problem, 400)}. Run it again to go on.`;
  return end === 'done' || end === 'blocked' ? 'The agent finished.' : `It stopped because ${WHY_ENDED[end]}.`;
}

function change({ changed, withheld, patch }: Iterated): string {
  if (changed.length === 0) return 'Nothing changed.';
  const files = `${count(changed.length, 'file')} (${list(changed.map((path) => quote(path)))})`;
  return withheld
    ? `The change to ${files} was not applied, because ${withheld}. Review it, then run: git apply ${patch}`
    : `Changed ${files} in the working tree.`;
}

export function iterateLines(report: Iterated): string[] {
  const { until, met, end, passes, usage, metered, transcript } = report;
  const charge = `${count(usage.tokens, 'token')} and ${dollars(usage.usd)}`;
  return [
    ending(report),
    ...(end ? [`${quote(until)} ${met ? 'succeeds' : `still fails${refusalNote(report)}`}.`] : []),
    change(report),
    ...report.warnings.slice(0, 10).map((warning) => `Warning: ${warning}`),
    `${passes} ${passes === 1 ? 'pass' : 'passes'}: ${metered ? charge : `not metered, so counted as its hold of ${charge}`}.`,
    `The transcript is in ${transcript}`,
  ];
}
