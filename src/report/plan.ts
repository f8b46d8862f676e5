import type { PlanView } from '../core/control/announce.js';
import { quote } from '../core/text.js';
import { fit, paragraphs } from './fit.js';
import { listSection, waitSections } from './waits.js';

function standing({ state, approvedBy, tolerance }: PlanView): string {
  if (state !== 'open') return state === 'done' ? 'This Epic is complete.' : 'This Epic was closed.';
  const approval = approvedBy ? `Approved by ${quote(approvedBy)}.` : 'Not approved yet.';
  const merging =
    tolerance === 'off'
      ? 'nothing is built or merged'
      : `green pull requests up to \`risk:${tolerance}\` merge unattended`;
  return `${approval} The tolerance is \`${tolerance}\`, so ${merging}.`;
}

export function planText(view: PlanView): string {
  const named = (issue: number): string => `#${issue} ${quote(view.titles[issue] ?? '', 80)}`;
  const features = view.features.flatMap(({ number, delivery, subPhases }) => [
    `### Feature ${named(number)} (${delivery} delivery)`,
    subPhases.map((traces, index) => `${index + 1}. ${traces.map(named).join(', ')}`).join('\n'),
  ]);
  return fit(
    paragraphs(
      `## Plan for ${named(view.epic)}`,
      standing(view),
      ...waitSections(view.needs),
      ...listSection(
        'Findings',
        view.findings.map(({ message }) => message),
      ),
      ...features,
      features.length > 0 && 'Traces on one line build side by side, and join the stack in the order shown.',
    ),
  );
}
