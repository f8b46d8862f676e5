import type { FromSchema } from 'json-schema-to-ts';
import { isPageFault } from '../../core/goals/gaps.js';
import type { Finding } from '../../core/procedures/outcome.js';
import { questionFinding } from '../../report/audit.js';
import { fit } from '../../report/fit.js';
import { bullets } from '../../report/waits.js';
import { MOST_QUESTIONS, toAsk } from '../asked.js';
import type { Problem } from '../checks/check.js';
import { goalsGaps, goalsPage } from '../checks/goals.js';
import { CHECKS } from '../checks/index.js';
import type { Context, Tool } from '../tool.js';

const AREAS = ['labels', 'config', 'protection', 'goals', 'fragments'] as const;
type Area = (typeof AREAS)[number];

const TITLES: Record<Area, string> = {
  labels: 'Labels differ from what is expected',
  config: 'Settings do not do what they say',
  protection: 'Branch protection differs from what is expected',
  goals: 'The Goals page cannot be read',
  fragments: 'Release fragments are malformed',
};

const MOST_REPORTED = 5;

const args = {
  type: 'object',
  additionalProperties: false,
  properties: {
    skip: { type: 'array', items: { enum: AREAS }, default: [], description: 'Areas to leave unchecked.' },
  },
} as const;

/** The audit's own Questions, so that a gap has one issue whichever of the two finds it. */
async function goalsQuestions(context: Context): Promise<{ findings: Finding[]; cleared: string[] }> {
  const goals = await goalsPage(context);
  if (!goals) return { findings: [], cleared: [] };
  const present = await goalsGaps(context, goals);
  const { gaps, cleared } = await toAsk(context, present, ({ key }) => isPageFault(key), MOST_QUESTIONS);
  return { findings: gaps.map((gap) => questionFinding(gap, goals.path)), cleared };
}

function areaFinding(area: Area, problems: readonly Problem[]): Finding {
  return {
    key: `drift-${area}`,
    title: `[Audit]: ${TITLES[area]}`,
    labels: ['Audit'],
    edition: problems.map(({ message }) => message).join(),
    body: fit(bullets(problems.map(({ message, fix }) => `${message} ${fix}`)), 30_000),
  };
}

export const drift: Tool<FromSchema<typeof args>> = {
  name: 'compare_and_propose_drift_issues',
  description: 'Compares labels, settings, protection, Goals and fragments with what is expected.',
  risk: 'low',
  audit: true,
  args,
  async run(context, { skip }) {
    const areas = AREAS.filter((area) => !skip.includes(area));
    const report: string[] = [];
    const findings: Finding[] = [];
    const cleared: string[] = [];
    for (const area of areas) {
      const problems = await CHECKS[area](context);
      report.push(...problems.slice(0, MOST_REPORTED).map(({ message }) => message));
      const asks = area === 'goals' && problems.every(({ kind }) => kind !== 'goals-unreadable');
      if (asks) {
        const questions = await goalsQuestions(context);
        findings.push(...questions.findings);
        cleared.push(...questions.cleared);
      }
      if (asks || problems.length === 0) cleared.push(`drift-${area}`);
      else findings.push(areaFinding(area, problems));
    }
    return {
      report: report.length > 0 ? report : [`No drift in ${areas.join(', ') || 'anything'}.`],
      findings,
      cleared,
    };
  },
};
