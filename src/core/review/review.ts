import type { FromSchema } from 'json-schema-to-ts';
import { objection } from '../control/approval.js';
import { type Effect, type Move, record } from '../effects.js';
import type { Hold, Query, Reviewed } from '../ledger/ledger.js';
import { coveringEpic } from '../schedule/roots.js';
import { reader } from '../schema.js';
import type { Snapshot } from '../snapshot.js';
import type { Epic, Feature } from '../spec/tree.js';
import { count, oneLine, quote } from '../text.js';
import { readAdvice } from '../work/advice.js';
import { want } from '../work/want.js';
import { needsReading, REVIEW_BYTES, specOf, versionOf } from './versions.js';

export const MOST_FINDINGS = 8;

const schema = {
  type: 'object',
  properties: {
    findings: {
      type: 'array',
      default: [],
      items: {
        type: 'object',
        required: ['question'],
        properties: {
          issues: { type: 'array', default: [], items: { type: 'integer' } },
          question: { type: 'string', minLength: 1 },
          options: { type: 'array', default: [], items: { type: 'string' } },
        },
      },
    },
  },
} as const;

export const readReview = reader<FromSchema<typeof schema>>(schema);

/** Asks for one reading of the Features whose text is new, as many as fit in a brief. It may come before approval. */
export function* reviewSpec(snapshot: Snapshot, epic: Epic): Generator<Move> {
  const due = epic.features.filter((feature) => needsReading(snapshot, epic, feature));
  if (
    due.length === 0 ||
    !snapshot.ledger.epics[epic.number] ||
    coveringEpic(snapshot, epic) ||
    objection(epic, snapshot.epics)
  )
    return;
  let bytes = 0;
  const fitting = due.filter(
    (feature, index) => (bytes += Buffer.byteLength(specOf(feature))) <= REVIEW_BYTES || index === 0,
  );
  const covers = Object.fromEntries(fitting.map((feature) => [feature.number, versionOf(epic, feature)]));
  const { oid, name } = snapshot.target;
  yield want(snapshot, { kind: 'review', issue: epic.number, epic: epic.number, base: oid, on: name, covers });
}

/** The Traces of a Feature that a finding concerns. One that names none of those that were read concerns them all. */
function concerned(feature: Feature, read: readonly Feature[], issues: readonly number[]): number[] {
  const own = ({ number, traces }: Feature): number[] =>
    [number, ...traces.map((trace) => trace.number)].filter((one) => issues.includes(one));
  const named = own(feature).filter((number) => number !== feature.number);
  if (named.length > 0) return named;
  return own(feature).length > 0 || read.every((other) => own(other).length === 0) ? [feature.number] : [];
}

/** Records a review. One that failed counts as made: each version gets one, and the mechanical checks still stand. */
export function settleReview(
  { epics, ledger }: Snapshot,
  { issue, covers = {} }: Hold,
  message: string | undefined,
): [string, ...Effect[]] {
  const read = epics.find(({ number }) => number === issue)?.features.filter(({ number }) => covers[number]) ?? [];
  if (!ledger.epics[issue]) return [`Set the review of #${issue} aside: it is no longer planned.`];
  const answer =
    message === undefined ? 'The agent did not finish.' : (readAdvice(message, readReview) ?? { findings: [] });
  const findings = typeof answer === 'string' ? [] : answer.findings.slice(0, MOST_FINDINGS);
  const entries = read.map((feature): [number, Reviewed] => {
    const queries = findings
      .map(({ issues, question, options }): Query => ({
        issues: concerned(feature, read, issues),
        question: oneLine(question, 300),
        options: options.slice(0, 4).map((option) => oneLine(option, 120)),
      }))
      .filter(({ issues }) => issues.length > 0);
    return [feature.number, { version: covers[feature.number] ?? '', queries }];
  });
  const reviewed = { ...ledger.epics[issue].reviewed, ...Object.fromEntries(entries) };
  const outcome =
    typeof answer === 'string'
      ? `gave no usable answer (${quote(answer, 300)})`
      : `raised ${count(findings.length, 'question')}`;
  return [`The review of #${issue} ${outcome}.`, record({ kind: 'epic', issue, set: { reviewed } })];
}

/** What the review of a Feature's present text found. */
export function queriesOf({ ledger }: Snapshot, epic: Epic, feature: Feature): Query[] {
  const { version, queries = [] } = ledger.epics[epic.number]?.reviewed?.[feature.number] ?? {};
  return queries.length > 0 && version === versionOf(epic, feature) ? queries : [];
}
