import type { Check } from '../stack/pull.js';
import { names } from '../stack/green.js';
import { count, issueList } from '../text.js';

export interface Readiness {
  /** On the target's head. Absent when GitHub cannot list them all. */
  checks?: Check[];
  blockers: { total: number; numbers: number[] };
  fragments: { used: boolean; total: number; faults: string[] };
  /** What differs from the last release, if there is one. */
  changed?: string[];
}

/** Changes that need no release note. */
const HOUSEKEEPING = /^(\.agentic\/|\.github\/|\.wtf\/|\.plate$|docs\/)|\.md$/i;

/** What stands in the way of a release, as sentences. */
export function obstaclesTo({ checks = [], blockers, fragments, changed = [] }: Readiness): string[] {
  const failed = checks.filter(({ state }) => state === 'failed');
  const unnoted = fragments.used && fragments.total === 0 ? changed.filter((path) => !HOUSEKEEPING.test(path)) : [];
  return [
    ...(failed.length > 0 ? [`CI fails: ${names(failed)}.`] : []),
    ...(blockers.total > 0 ? [`${count(blockers.total, 'blocker')} still open: ${issueList(blockers.numbers)}.`] : []),
    ...fragments.faults,
    ...(unnoted.length > 0 ? [`${count(unnoted.length, 'file')} changed, and no fragment describes any change.`] : []),
  ];
}

/** Why CI does not vouch for the head, where it has not failed either. This is never worth an issue. */
export function whyUnproven({ checks }: Readiness): string | undefined {
  if (!checks) return 'GitHub cannot list all its checks';
  if (checks.length === 0) return 'no check has run on it';
  const running = checks.filter(({ state }) => state === 'pending');
  return running.length > 0 ? `${names(running)} is still running` : undefined;
}
