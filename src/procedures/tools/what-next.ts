import { type Effect, step } from '../../core/effects.js';
import { assign, type Assigned, delegated, markOf } from '../../core/next/delegation.js';
import { rank } from '../../core/next/ranking.js';
import { filedAs } from '../../core/procedures/findings.js';
import type { Outcome } from '../../core/procedures/outcome.js';
import { errandsOf, recordOf } from '../../core/procedures/record.js';
import { epicsUnderWay } from '../../core/snapshot.js';
import type { Answer } from '../../core/work/errand.js';
import { agentWords, choreBrief } from '../../report/chore.js';
import { paragraphs } from '../../report/fit.js';
import { actionSentence, taskText } from '../../report/what-next.js';
import { survey } from '../survey.js';
import type { Context, Tool } from '../tool.js';
import { changeOf } from './agent.js';

const SHOWN = 10;
/** Copilot takes up an issue when it is assigned to it, and reads the comments that are there by then. */
const COPILOT = { mention: '@copilot', login: 'copilot-swe-agent[bot]' };

function comment(action: Assigned, issue: number, text: string): Effect {
  return { kind: 'comment', issue, key: `delegated-${markOf(action)}`, text };
}

function useAnswer(context: Context, action: Assigned, answer: Answer): Outcome {
  const { issue, task } = action;
  if (task?.yields === 'change') return changeOf(context, `next-${markOf(action)}`, answer, task);
  if (!issue) return { report: [], words: answer.message };
  const text = paragraphs(
    'This is research towards an answer, which is still for a person to give.',
    agentWords(answer.message),
  );
  return {
    report: [],
    steps: [step(issue, `Posted the agent's research on #${issue}.`, comment(action, issue, text))],
  };
}

function delegate(context: Context, action: Assigned, run: string): Outcome {
  const { issue, task } = action;
  const hosted = context.snapshot.config.engine.delegate_to;
  const done = delegated(action, run);
  if (hosted && issue) {
    const trigger = comment(action, issue, `${hosted} ${taskText(action)}`);
    const assigning: Effect[] =
      hosted.toLowerCase() === COPILOT.mention ? [{ kind: 'assignFinding', issue, login: COPILOT.login }] : [];
    return {
      report: [],
      steps: [step(issue, `Asked \`${hosted}\` to take up #${issue}.`, trigger, ...assigning, done)],
    };
  }
  const changes = task?.yields === 'change';
  const brief = choreBrief(taskText(action), changes ? 'pr' : 'report', 0, []);
  const what = `the delegated task \`${action.kind}\``;
  const answer = context.ask({ key: markOf(action), kind: changes ? 'change' : 'consult', what, brief, issue });
  if (!answer) return { report: [] };
  // What has cost nothing may be asked for again on another day.
  if ('reason' in answer && answer.usage.tokens === 0) return { report: [`Nothing was delegated: ${answer.reason}.`] };
  const outcome =
    'reason' in answer
      ? { report: [`The agent gave no answer: ${answer.reason}.`] }
      : useAnswer(context, action, answer);
  return { ...outcome, steps: [...(outcome.steps ?? []), step(undefined, undefined, done)] };
}

export const whatNext: Tool<{ delegate: boolean }> = {
  name: 'plate_what_next',
  description: 'With no Epic under way, ranks what is worth doing, and delegates the first thing that an agent may do.',
  // The matrix's `delegation` column judges each action by its own risk.
  risk: 'low',
  args: {
    type: 'object',
    additionalProperties: false,
    properties: { delegate: { type: 'boolean', default: true, description: '`false` only ranks.' } },
  },
  async run(context, args) {
    const { snapshot, procedure, tolerance } = context;
    const { current } = recordOf(snapshot.ledger, procedure.id);
    const asked = current ? errandsOf(snapshot.ledger, procedure.id, current).map(([key]) => key) : [];
    if (asked.length === 0 && epicsUnderWay(snapshot).length > 0)
      return { report: ['An Epic is under way, and comes first.'] };
    const ranked = rank(snapshot, await survey(context, [])).filter(({ key }) => key !== `procedure-${procedure.id}`);
    const filed = ranked.some(({ task }) => task) ? await context.filed() : [];
    const actions = assign(snapshot, ranked, { tolerance, issueOf: (key) => filedAs(filed, key), run: current?.key });
    const report = actions.length > 0 ? actions.slice(0, SHOWN).map(actionSentence) : ['Nothing needs doing.'];
    // One task a run. An answer that has been paid for is used, whatever has changed since.
    const chosen =
      asked.length > 0
        ? actions.find((action) => asked.some((key) => key.endsWith(`/${markOf(action)}`)))
        : actions.find(({ by }) => by === 'agent');
    if (!chosen || !current || !args.delegate || !context.applies) return { report };
    const outcome = delegate(context, chosen, current.key);
    return { ...outcome, report: [...report, ...outcome.report] };
  },
};
