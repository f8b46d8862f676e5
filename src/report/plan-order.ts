import type { PlanView, Timing } from '../core/control/plan-view.js';
import type { Cause } from '../core/schedule/order.js';
import { issueList, list, quote } from '../core/text.js';
import { paragraphs } from './fit.js';

/** How much is said of each Trace: its title and why it waits, only why, or only its number. */
export const DETAILS = ['titles', 'causes', 'numbers'] as const;
type Detail = (typeof DETAILS)[number];

export function named({ titles, done }: PlanView, issue: number, withTitle: boolean = true): string {
  return `#${issue}${withTitle ? ` ${quote(titles[issue] ?? '', 80)}` : ''}${done.includes(issue) ? ' (done)' : ''}`;
}

function causeSentence({ trace, buildsOn, shares }: Cause): string {
  const shared = shares.map(({ trace: other, area }) =>
    area ? `${quote(area, 60)} with #${other}` : `any file with #${other}`,
  );
  const reasons = [
    buildsOn.length > 0 && `builds on ${issueList(buildsOn)}`,
    shares.length > 0 && `${shares.every(({ area }) => area) ? 'shares' : 'may share'} ${list(shared)}`,
  ];
  return `#${trace} ${reasons.filter(Boolean).join(', and ')}.`;
}

function startSentence({ blockers, rivals, builtUnder }: Timing): string {
  const sentences = [
    builtUnder && `It is built under the plan of #${builtUnder}, whose approval and tolerance apply.`,
    blockers.length > 0 && `It waits for ${list(blockers)} to be complete.`,
    rivals.length > 0 && `It may share files with ${issueList(rivals)}, so they take turns.`,
  ];
  return sentences.filter(Boolean).join(' ');
}

function phaseLines(view: PlanView, subPhases: readonly number[][], { causes }: Timing, detail: Detail): string[] {
  return subPhases.flatMap((traces, index) => {
    const why = ['The Skeleton goes first, alone.', 'After the Skeleton is green.'][index];
    const reasons = why ? [why] : causes.filter(({ trace }) => traces.includes(trace)).map(causeSentence);
    const mark = `${index + 1}. `;
    return [
      mark + traces.map((trace) => named(view, trace, detail === 'titles')).join(', '),
      ...(detail === 'numbers' ? [] : reasons.map((reason) => `${' '.repeat(mark.length)}- ${reason}`)),
    ];
  });
}

/** Each open Feature with its sub-phases, and why each waits. */
export function orderText(view: PlanView, detail: Detail): string {
  const features = view.features.flatMap(({ number, delivery, subPhases }) => {
    const timing = view.timing[number];
    const heading = `### Feature ${named(view, number, detail !== 'numbers')}`;
    if (!timing) return view.done.includes(number) ? heading : [];
    return [
      `${heading} (${delivery} delivery)`,
      startSentence(timing),
      phaseLines(view, subPhases, timing, detail).join('\n'),
    ];
  });
  const parallel = view.features.some(
    ({ number, subPhases }) => view.timing[number] && subPhases.some(({ length }) => length > 1),
  );
  return paragraphs(
    ...features,
    parallel && 'Traces on one line build side by side, and join the stack in the order shown.',
  );
}
