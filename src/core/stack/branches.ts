import { type Issue, plainTitle } from '../spec/issue.js';

export interface Commit {
  oid: string;
  tree: string;
}

export interface Branch extends Commit {
  name: string;
}

export function branchName(kind: 'trace' | 'feature', issue: Pick<Issue, 'number' | 'title'>): string {
  const words = plainTitle(issue)
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .toLowerCase()
    .match(/[a-z0-9]+/g) ?? [kind];
  return `${kind}/${issue.number}-${words.slice(0, 4).join('-').slice(0, 48)}`;
}

/** Branches are found by number, because titles change and people choose their own slugs. */
export function issueOfBranch(name: string): number | undefined {
  const number = /^(?:trace|task|feature)\/(\d+)(?:-|$)/.exec(name)?.[1];
  return number === undefined ? undefined : Number(number);
}

export function resultsPrefix(issue: number): string {
  return `refs/plate/results/${issue}/`;
}

/** Marks the first commit of a Trace, which is where a restack starts. */
export function traceTrailer(issue: number): string {
  return `Trace: #${issue}`;
}

/** The Traces that a commit message names in that way. */
export function tracesIn(message: string): number[] {
  return [...message.matchAll(/^Trace: #(\d+)\s*$/gm)].map(([, number]) => Number(number));
}
