import type { Snapshot } from '../snapshot.js';
import { locate } from '../spec/tree.js';
import { issueOfBranch } from './branches.js';
import { endedPullOf, mergedInto, reached } from './progress.js';
import type { OpenPull } from './pull.js';

/** How to tell, on a Trace's branch, the commits that came from other Traces' branches. */
export interface Foreign {
  /** By their trailers. */
  traces: number[];
  /** The heads of pull requests that have left the stack for its root. */
  landed: string[];
  /** The heads of those that were closed, or merged elsewhere. */
  left: string[];
}

/** The Feature's other Traces, less those that someone merged into this one's branch. */
function othersOf(snapshot: Snapshot, issue: number): number[] {
  const traces = locate(snapshot.epics, issue)?.feature.traces.map(({ number }) => number) ?? [];
  if (!traces.includes(issue)) return [];
  return traces.filter((other) => other !== issue && issueOfBranch(mergedInto(snapshot, other) ?? '') !== issue);
}

export function foreignTo(snapshot: Snapshot, issue: number, traces: number[] = othersOf(snapshot, issue)): Foreign {
  const ended = snapshot.ended.filter(({ branch }) => traces.includes(issueOfBranch(branch) ?? 0));
  const landed = ended.filter((pull) => pull.mergedAt && !traces.includes(issueOfBranch(reached(snapshot, pull)) ?? 0));
  const discarded = traces.flatMap((trace) => snapshot.ledger.items[trace]?.discarded ?? []);
  return {
    traces,
    landed: landed.map(({ head }) => head),
    left: [...ended.filter((pull) => !landed.includes(pull)).map(({ head }) => head), ...discarded],
  };
}

function shows({ commits }: OpenPull, issue: number, { traces, landed, left }: Foreign): boolean {
  return commits.some(
    (commit) =>
      !commit.traces.includes(issue) &&
      ([...landed, ...left].includes(commit.oid) || commit.traces.some((trace) => traces.includes(trace))),
  );
}

/** Whether merging a pull request would bring along commits of another Trace. */
export function carriesOthers(snapshot: Snapshot, issue: number, pull: OpenPull): boolean {
  return shows(pull, issue, foreignTo(snapshot, issue));
}

/** The same, for commits that a person has turned down. */
export function carriesRejected(snapshot: Snapshot, issue: number, pull: OpenPull): boolean {
  const rejected = othersOf(snapshot, issue).filter((other) => {
    const ended = endedPullOf(snapshot, other);
    return snapshot.ledger.items[other]?.discarded !== undefined || (ended !== undefined && !ended.mergedAt);
  });
  return shows(pull, issue, foreignTo(snapshot, issue, rejected));
}
