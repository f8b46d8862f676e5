import type { Write } from '../core/effects.js';
import { marker } from '../core/markers.js';
import { plainTitle } from '../core/spec/issue.js';
import type { Feature, Trace } from '../core/spec/tree.js';
import { traceTrailer } from '../core/stack/branches.js';
import { oneLine, quote } from '../core/text.js';
import type { Dossier } from '../core/work/dossier.js';
import { fit, paragraphs } from './fit.js';
import { evidenceText, usageText } from './proof.js';
import { bullets } from './waits.js';

/** Text for a title or commit message, where GitHub acts on `fixes #5`, `@name` and `[skip ci]`, and code spans mean nothing. */
function inert(text: string, limit: number): string {
  const plain = text
    .replace(/(?:#|\bGH-|\/(?:issues|pull)\/)(?=\d)/gi, ' no. ')
    .replace(/@(?=\w)/g, '@ ')
    .replaceAll('[', '(')
    .replaceAll(']', ')');
  return oneLine(plain, limit);
}

export function pullTitle(issue: Trace | Feature): string {
  return `feat: ${inert(plainTitle(issue), 65)}`;
}

export function commitMessage(trace: Trace): string {
  const trailers = [traceTrailer(trace.number), ...trace.claims.map((name) => `Scenario: ${inert(name, 200)}`)];
  return `${pullTitle(trace)}\n\n${trailers.join('\n')}\n`;
}

export function pullBody(
  issue: Trace | Feature,
  { below, closes }: Extract<Write, { kind: 'openPull' }>,
  test: string | undefined,
  dossier?: Dossier,
): string {
  const usage = dossier && usageText(dossier);
  const summary =
    'claims' in issue
      ? [
          `Builds Trace #${issue.number}${issue.claims.length > 0 ? ', which claims:' : '.'}`,
          bullets(issue.claims.map((name) => quote(name))),
          below !== undefined && `It is stacked on #${below}. Merge from the bottom up, with merge commits.`,
        ]
      : [
          `Delivers Feature #${issue.number}, made of:`,
          bullets(
            issue.traces
              .filter(({ state }) => state !== 'dropped')
              .map((trace) => `#${trace.number} ${quote(plainTitle(trace), 80)}`),
          ),
        ];
  return paragraphs(
    marker('pull'),
    '## Summary',
    fit(paragraphs(...summary), 20_000),
    '## Test plan',
    `\`plate/verify\` reports the engine's own run of ${test ? quote(test) : 'the tests'} on the head of this branch.`,
    dossier?.evidence && evidenceText(dossier.evidence),
    usage && paragraphs('## Usage', usage),
    '## Related',
    closes.map((number) => `Closes #${number}`).join('\n'),
  );
}
