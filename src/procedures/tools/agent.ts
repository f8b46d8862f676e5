import type { Finding, Outcome, Proposal } from '../../core/procedures/outcome.js';
import { proposalBranch } from '../../core/procedures/proposals.js';
import { protectedAmong } from '../../core/risk/protected.js';
import { reader } from '../../core/schema.js';
import { digest, list, oneLine, quote } from '../../core/text.js';
import { readAdvice } from '../../core/work/advice.js';
import type { Answer } from '../../core/work/errand.js';
import { agentWords, choreBrief, patchFinding } from '../../report/chore.js';
import { paragraphs } from '../../report/fit.js';
import type { Context, Tool } from '../tool.js';

interface Args {
  prompt: string;
  output: 'report' | 'issues' | 'pr';
  title?: string;
  labels: string[];
  max_issues: number;
}

const readIssues = reader<{ issues: { title: string; body: string }[] }>({
  type: 'object',
  required: ['issues'],
  properties: {
    issues: {
      type: 'array',
      items: {
        type: 'object',
        required: ['title'],
        properties: { title: { type: 'string', minLength: 1 }, body: { type: 'string', default: '' } },
      },
    },
  },
});

function issuesOf(key: string, { message }: Answer, { labels, max_issues: most }: Args): Outcome {
  const read = readAdvice(message, readIssues);
  if (typeof read === 'string')
    return { report: [], words: message, failed: `the agent's list cannot be read: ${quote(read)}` };
  if (!read) return { report: ['The agent listed no issues.'], words: message };
  const findings = read.issues.slice(0, most).map(({ title, body }): Finding => {
    const words = title.toLowerCase().match(/[\p{L}\p{N}]+/gu);
    return { key: `${key}/${digest(words ?? title)}`, title, body: agentWords(body || title), labels };
  });
  return { report: [`The agent listed ${read.issues.length}, and at most ${most} become issues.`], findings };
}

export function changeOf(
  { procedure, snapshot }: Context,
  key: string,
  { message, change }: Answer,
  args: Partial<Pick<Proposal, 'title' | 'risk'>>,
): Outcome {
  if (!change || change.paths.length === 0) return { report: ['The agent changed nothing.'], words: message };
  const { base, commit, patch, paths, shortfall } = change;
  const title = oneLine(args.title ?? `Apply the changes of ${procedure.id}`);
  const body = agentWords(message);
  if (commit === undefined) {
    const guarded = list(protectedAmong(paths, snapshot.config.engine.protected_paths).map((path) => quote(path)));
    const why = paragraphs(
      `It touches what only a person may change: ${guarded}.`,
      shortfall && `Also, ${shortfall}.`,
      body,
    );
    return { report: [], findings: [patchFinding(key, title, why, patch ?? '')] };
  }
  if (shortfall)
    return { report: [], words: message, failed: `the agent's change was not proposed, because ${shortfall}` };
  return { report: [], proposals: [{ key, title, body, base, change: { commit }, tested: true, risk: args.risk }] };
}

/** The user's own chore. */
export const agent: Tool<Args> = {
  name: 'agent',
  description: 'Gives a prompt to the agent, and yields a report, issues or a pull request.',
  risk: ({ output }) => (output === 'pr' ? 'medium' : 'low'),
  needsAgent: true,
  args: {
    type: 'object',
    additionalProperties: false,
    required: ['prompt'],
    properties: {
      prompt: { type: 'string', minLength: 1 },
      output: { enum: ['report', 'issues', 'pr'], default: 'report' },
      title: { type: 'string', minLength: 1 },
      labels: { type: 'array', items: { type: 'string', minLength: 1 }, default: [] },
      max_issues: { type: 'integer', minimum: 1, maximum: 10, default: 5 },
    },
  },
  async run(context, args) {
    const { id, step } = context.procedure;
    const { output, prompt } = args;
    if (!context.applies) return { report: ['The agent was not asked.'] };
    const key = step === 1 ? `chore-${id}` : `chore-${id}-step-${step}`;
    const waiting = output === 'pr' && context.repository.pulls.find(({ branch }) => branch === proposalBranch(key));
    if (waiting) return { report: [`The agent was not asked, because #${waiting.number} is still open.`] };
    const known = output === 'issues' ? (await context.filed()).filter((one) => one.key.startsWith(`${key}/`)) : [];
    const brief = choreBrief(prompt, output, args.max_issues, known);
    const answer = context.ask({
      key: output,
      kind: output === 'pr' ? 'change' : 'consult',
      what: `the chore \`${id}\``,
      brief,
    });
    if (!answer) return { report: [] };
    if ('reason' in answer) return { report: [], failed: `the agent gave no answer: ${answer.reason}` };
    if (output === 'report') return { report: [], words: answer.message };
    return output === 'issues' ? issuesOf(key, answer, args) : changeOf(context, key, answer, args);
  },
};
