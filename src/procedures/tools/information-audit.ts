import type { FromSchema } from 'json-schema-to-ts';
import { Failure } from '../../core/failure.js';
import type { Gap } from '../../core/goals/gaps.js';
import type { Goals } from '../../core/goals/goals.js';
import { judgedGaps, outcomeKey } from '../../core/goals/judgement.js';
import { errandsPrefix } from '../../core/procedures/record.js';
import { count, digest, quote } from '../../core/text.js';
import { auditBrief, type Lens, questionFinding } from '../../report/audit.js';
import { MOST_QUESTIONS, toAsk } from '../asked.js';
import { goalsGaps, goalsPage } from '../checks/goals.js';
import { listingOf } from '../checks/listing.js';
import type { Context, Tool } from '../tool.js';

const args = {
  type: 'object',
  additionalProperties: false,
  properties: {
    repo: { type: ['string', 'null'], description: 'If given, it must be this repository.' },
    scope: { type: 'string', default: 'repo', description: 'The part that the agent is told to keep to.' },
    agent_type: { type: 'string', default: 'general', description: 'The point of view that the agent takes.' },
    max_questions: {
      type: 'integer',
      minimum: 0,
      maximum: 20,
      default: MOST_QUESTIONS,
      description: "How many of the audit's Questions may be open at once.",
    },
    dry_run: { type: 'boolean', default: false, description: 'Only report, and ask no agent.' },
    include_defaults: { type: 'boolean', default: true, description: 'Ask about sections that the page lacks.' },
  },
} as const;

interface Judged {
  gaps: Gap[];
  says?: string;
  memo?: string;
}

/** What the agent's judgement rests on. An ordinary commit changes none of it, and so costs nothing. */
async function inputsOf(context: Context, goals: Goals, { scope, role }: Lens): Promise<string> {
  const { files } = await listingOf(context, context.repository.policy);
  const overviews = files.filter(({ path }) => /^(readme|spec)(\.\w+)?$/i.test(path)).map(({ oid }) => oid);
  const folders = new Set(files.flatMap(({ path }) => /^[^./][^/]*(?=\/)/.exec(path)?.[0] ?? []));
  return digest([goals.sections, overviews, [...folders].sort(), scope, role]);
}

/** PLATE's own drift procedure also audits, and the same inputs are paid for once. */
function isJudgedElsewhere({ snapshot: { ledger }, procedure }: Context, memo: string): boolean {
  const others = Object.entries(ledger.procedures ?? {}).filter(([id]) => id !== procedure.id);
  const held = Object.values(ledger.holds).flatMap(({ errand }) => errand?.key ?? []);
  const errands = [...held, ...Object.keys(ledger.errands ?? {})].filter((key) => key.endsWith(`/${memo}`));
  return others.some(
    ([id, { memos = {}, current }]) =>
      Object.values(memos).includes(memo) ||
      (current && errands.some((key) => key.startsWith(errandsPrefix(id, current)))),
  );
}

async function judge(context: Context, goals: Goals, asked: ReadonlySet<string>, lens: Lens): Promise<Judged> {
  const outcomes = goals.outcomes.filter((outcome) => !asked.has(outcomeKey(outcome)));
  if (outcomes.length === 0 || lens.most === 0) return { gaps: [] };
  const memo = await inputsOf(context, goals, lens);
  // A failure is remembered under another name, so that it does not stop a procedure with more tokens from trying.
  const failed = `${memo}-failed`;
  if (context.memo === failed)
    return { gaps: [], says: 'The agent failed on these Goals, and is asked again when they or the README change.' };
  if (context.memo === memo || isJudgedElsewhere(context, memo))
    return { gaps: [], says: 'The agent has already been asked about these Goals.' };
  const answer = context.ask({
    key: memo,
    kind: 'consult',
    what: 'the information audit',
    brief: auditBrief(goals, outcomes, lens),
    at: context.repository.policy,
  });
  if (!answer) return { gaps: [] };
  if (!('message' in answer)) {
    const says = `No agent compared the Goals with the repository: ${answer.reason}.`;
    return { gaps: [], says, ...(answer.usage.tokens > 0 && { memo: failed }) };
  }
  const gaps = judgedGaps(answer.message, { ...goals, outcomes });
  if (typeof gaps === 'string') return { gaps: [], says: `The agent's reply was not used. ${gaps}`, memo };
  return { gaps: gaps.slice(0, lens.most), memo };
}

export const informationAudit: Tool<FromSchema<typeof args>> = {
  name: 'plate_perform_information_audit',
  description: 'Turns gaps between the Goals page and the repository into Questions.',
  risk: 'low',
  audit: true,
  args,
  async run(context, { repo, scope, agent_type: role, max_questions: most, dry_run: dry, include_defaults: defaults }) {
    const { owner, repo: name } = context.github.here;
    if (repo && repo.toLowerCase() !== `${owner}/${name}`.toLowerCase())
      throw new Failure('input', `The audit cannot read ${quote(repo)}, another repository.`, 'Remove `repo`.');
    const goals = await goalsPage(context);
    if (!goals) return { report: ['There is no Goals page, so there is nothing to audit.'] };
    const plain = await goalsGaps(context, goals);
    const wanted = ({ kind }: Gap): boolean => defaults || kind !== 'missing-section';
    const { gaps, room, asked, cleared } = await toAsk(context, plain, wanted, most);
    const judged: Judged =
      context.applies && !dry ? await judge(context, goals, asked, { most: room, scope, role }) : { gaps: [] };
    const all = [...plain.filter(wanted), ...judged.gaps];
    const findings = [...gaps, ...judged.gaps].map((gap) => questionFinding(gap, goals.path));
    return {
      report: [
        `The audit of \`${goals.path}\` found ${all.length > 0 ? count(all.length, 'gap') : 'no gap'}.`,
        ...(dry ? gaps.map(({ message }) => message) : []),
        ...(room === 0 ? [`It keeps at most ${count(most, 'Question')} open, and has no room for more.`] : []),
        ...(judged.says ? [judged.says] : []),
      ],
      ...(!dry && { findings, cleared }),
      memo: judged.memo ?? context.memo,
    };
  },
};
