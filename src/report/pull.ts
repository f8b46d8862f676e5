import type { Write } from '../core/effects.js';
import type { Repair } from '../core/ledger/item.js';
import { marker } from '../core/markers.js';
import { plainTitle } from '../core/spec/issue.js';
import type { Feature, Trace } from '../core/spec/tree.js';
import { traceTrailer } from '../core/stack/branches.js';
import { oneLine, quote } from '../core/text.js';
import type { Dossier } from '../core/work/dossier.js';
import { fillTemplate } from './conventions.js';
import { fit, paragraphs } from './fit.js';
import { evidenceText, usageText } from './proof.js';
import { bullets } from './waits.js';

/** Text for a title or commit message, where GitHub acts on `fixes #5`, `@name` and `[skip ci]`, and code spans mean nothing. */
export function inert(text: string, limit: number): string {
  const plain = text
    .replace(/(?:#|\bGH-|\/(?:issues|pull)\/)(?=\d)/gi, ' no. ')
    .replace(/@(?=\w)/g, '@ ')
    .replaceAll('[', '(')
    .replaceAll(']', ')');
  return oneLine(plain, limit);
}

export function pullTitle(issue: Trace | Feature, conventional: boolean): string {
  return (conventional ? 'feat: ' : '') + inert(plainTitle(issue), 65);
}

export function commitMessage(trace: Trace, conventional: boolean): string {
  const trailers = [traceTrailer(trace.number), ...trace.claims.map((name) => `Scenario: ${inert(name, 200)}`)];
  return `${pullTitle(trace, conventional)}\n\n${trailers.join('\n')}\n`;
}

const REPAIRS: Record<Repair['cause'], string> = {
  conflict: 'Resolve the conflicts with the base',
  tests: 'Make the tests pass',
  ci: 'Mend what CI found',
  review: 'Make the changes that the review asked for',
};

export function repairMessage({ cause }: Repair, trace: Trace | undefined, conventional: boolean): string {
  const subject = conventional
    ? `fix: ${REPAIRS[cause].replace(/^./, (first) => first.toLowerCase())}`
    : REPAIRS[cause];
  return `${paragraphs(subject, trace && traceTrailer(trace.number))}\n`;
}

export function pullBody(
  issue: Trace | Feature,
  { below, closes }: Extract<Write, { kind: 'openPull' }>,
  test: string | undefined,
  dossier?: Dossier,
  template: string = '',
): string {
  const usage = dossier && usageText(dossier);
  const summary =
    'claims' in issue
      ? [
          `Builds Trace #${issue.number}${issue.claims.length > 0 ? ', which claims:' : '.'}`,
          bullets(issue.claims.map((name) => quote(name))),
          below !== undefined && `It is stacked on #${below}. Merge from the bottom up.`,
        ]
      : [
          `Delivers Feature #${issue.number}, made of:`,
          bullets(
            issue.traces
              .filter(({ state }) => state !== 'dropped')
              .map((trace) => `#${trace.number} ${quote(plainTitle(trace), 80)}`),
          ),
        ];
  const plan = paragraphs(
    `\`plate/verify\` reports the engine's own run of ${test ? quote(test) : 'the tests'} on the head of this branch.`,
    dossier?.evidence && evidenceText(dossier.evidence),
  );
  const related = closes.map((number) => `Closes #${number}`).join('\n');
  const body = fillTemplate(fit(template, 8000), [
    {
      heading: 'Summary',
      matches: /summary|description|overview|\bwhat\b/i,
      text: fit(paragraphs(...summary), 20_000),
    },
    { heading: 'Test plan', matches: /\btest|verif|validat/i, text: plan },
    { heading: 'Usage', matches: /usage report/i, text: usage ?? '' },
    { heading: 'Related', matches: /related|linked|\bissues?\b/i, text: related },
  ]);
  return paragraphs(marker('pull'), body);
}
