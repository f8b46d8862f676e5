import { type Step, step } from '../effects.js';
import { marker } from '../markers.js';
import { unbuiltDoubts } from '../questions/drift.js';
import { mayChange } from '../reaim/pending.js';
import type { Issue } from '../spec/issue.js';
import { childrenOf } from '../spec/tree.js';
import type { Stack } from './chain.js';
import { mergedInto } from './progress.js';
import type { OpenPull } from './pull.js';

/** Ends the lines of a pull request's body that name the Feature and Epic which it completes. */
const MARK = marker('closes');
const LINE = new RegExp(String.raw`\r?\nCloses #(\d+) ${MARK}`, 'g');

export function completedIn(body: string): number[] {
  return [...body.matchAll(LINE)].map(([, number]) => Number(number));
}

export function withCompleted(body: string, closes: readonly number[]): string {
  return body.replace(LINE, '') + closes.map((number) => `\nCloses #${number} ${MARK}`).join('');
}

function isCompletedBy(parent: Issue, closing: readonly number[]): boolean {
  return childrenOf(parent).every(({ state, number }) => state !== 'open' || closing.includes(number ?? 0));
}

/** The Feature, and then the Epic, if nothing of theirs is left once a pull request has merged. */
function completedBy(stack: Stack, issue: Issue, pull: OpenPull): number[] {
  const { snapshot, epic, feature } = stack;
  // GitHub acts on closing words only in the default branch.
  if (pull.base !== snapshot.policy.name || pull.base !== snapshot.target.name) return [];
  const arrived = feature.traces
    .map(({ number }) => number)
    .filter((trace) =>
      [pull.base, ...(issue === feature ? [pull.branch] : [])].includes(mergedInto(snapshot, trace) ?? ''),
    );
  if (mayChange(snapshot, feature) || !isCompletedBy(feature, [issue.number, ...arrived])) return [];
  if (unbuiltDoubts(stack).length > 0) return [];
  const last = epic.number !== feature.number && isCompletedBy(epic, [feature.number]);
  return last ? [feature.number, epic.number] : [feature.number];
}

/** Keeps those lines true. They come when a pull request is all that is left, and go if more work appears. */
export function* keepClosingLines(stack: Stack, issue: Issue, pull: OpenPull): Generator<Step> {
  const closes = completedBy(stack, issue, pull);
  if (pull.completes && pull.completes.join() !== closes.join())
    yield step(issue.number, undefined, { kind: 'completes', pull: pull.number, closes });
}
