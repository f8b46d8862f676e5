import type { Command, Request } from '../control/commands.js';
import { askPerson, type Effect, record, type Step, step, type Wait } from '../effects.js';
import { Failure } from '../failure.js';
import { NO_USAGE } from '../ledger/ledger.js';
import { type Allowance, MATRIX } from '../risk/matrix.js';
import { standingTolerance, stopOf } from '../risk/tolerance.js';
import type { Snapshot } from '../snapshot.js';
import { visibleText } from '../spec/markdown.js';
import { count, digest } from '../text.js';
import type { Instant } from '../time.js';
import { type Draft, draftsUnderWay, LIMITS, noteDraft, roundKey, sourceKey } from './record.js';
import { withoutStubNote } from './stubs.js';

/** An idea that a run was given, and when. */
export interface Asked {
  idea: string;
  at: Instant;
  /** The run has been told to stop, and starts no agent. */
  stopping?: boolean;
}

export function planningOf(snapshot: Snapshot): Allowance['planning'] {
  return MATRIX[snapshot.run.risk ?? standingTolerance(snapshot)].planning;
}

/** Why nothing may be drafted now, if so. */
export function whyNoPlanning(snapshot: Snapshot): Wait | undefined {
  const fix = 'Set `autonomy.risk_tolerance` to `low`, `medium` or `high` in `.plate` on the default branch.';
  return (
    stopOf(snapshot) ??
    (planningOf(snapshot) === 'none' ? askPerson(undefined, 'the risk tolerance is `off`', fix) : undefined)
  );
}

function objectionTo(snapshot: Snapshot, idea: string): string | undefined {
  const stop = whyNoPlanning(snapshot);
  if (stop) return `Nothing is drafted while ${stop.reason}. ${stop.fix ?? ''} Then ask again.`;
  if (!/[\p{L}\p{N}]/u.test(idea)) return 'The idea is empty. Say in a sentence what should be built.';
  if (idea.length > LIMITS.idea)
    return `The idea has ${count(idea.length, 'character')}. Shorten it to ${count(LIMITS.idea, 'character')}.`;
  if (draftsUnderWay(snapshot.ledger).length < LIMITS.drafts) return undefined;
  return `${LIMITS.drafts} drafts are under way. Ask again once one has ended.`;
}

/** The idea is kept as it stands now, so no later edit reaches the agent. */
function begin({ now }: Snapshot, id: string, idea: string, draft: Partial<Draft>): Effect[] {
  const key = roundKey(id, 0);
  return [
    record({ kind: 'errand', key, set: { ...NO_USAGE, at: now } }),
    { kind: 'keepAnswer', key, at: draft.at ?? now, answer: { message: idea } },
    noteDraft(id, { idea: digest(idea), ...draft }),
  ];
}

export function respondToDraft(
  snapshot: Snapshot,
  request: Request,
  command: Command,
): { text: string; effects?: Effect[] } {
  const { subject, text: words } = request;
  if (command.requests.find(({ name }) => name === 'draft') !== request)
    return { text: 'One comment starts one draft. Ask for the next in a comment of its own.' };
  const id = sourceKey(command.id, subject);
  const source = snapshot.drafting?.sources.get(id);
  if (!source || source.refusal) return { text: source?.refusal ?? `Issue #${subject} does not exist.` };
  if (draftsUnderWay(snapshot.ledger).some(([, draft]) => draft.source === subject))
    return { text: `#${subject} is being drafted already.` };
  const parts = [source.title, withoutStubNote(source.body), words].map((part) => visibleText(part).trim());
  const idea = parts.filter(Boolean).join('\n\n');
  const objection = objectionTo(snapshot, idea);
  if (objection) return { text: objection };
  return {
    text: `Drafting an Epic from #${subject}.`,
    effects: begin(snapshot, id, idea, { at: command.at, source: subject, adopts: source.bare }),
  };
}

/** The draft of a run's idea. One that an earlier run left unfinished is taken up, not begun again. */
export function draftOf({ ledger }: Pick<Snapshot, 'ledger'>, { idea, at }: Asked): Draft | undefined {
  return Object.values(ledger.drafts ?? {}).findLast(
    (draft) => draft.idea === digest(idea) && (!draft.ended || draft.ended.at > at || draft.at === at),
  );
}

/** Records a run's idea, or refuses it before anything is written. */
export function recordIdea(snapshot: Snapshot): Step | undefined {
  const asked = snapshot.run.draft;
  if (!asked || draftOf(snapshot, asked)) return undefined;
  const objection = objectionTo(snapshot, asked.idea);
  if (objection) throw new Failure('input', objection);
  return step(
    undefined,
    'Noted the idea.',
    ...begin(snapshot, digest([asked.idea, asked.at]), asked.idea, { at: asked.at }),
  );
}
