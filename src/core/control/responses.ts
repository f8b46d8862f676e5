import { whyHalfDrafted } from '../draft/record.js';
import { respondToDraft } from '../draft/request.js';
import { resumeAgents } from '../budget/stops.js';
import { type Doubt, type Effect, note, record } from '../effects.js';
import { answerQuestion } from '../questions/answers.js';
import { allowsWork } from '../risk/matrix.js';
import { stopOf, toleranceFor, TURN_ON } from '../risk/tolerance.js';
import type { Snapshot } from '../snapshot.js';
import { locate } from '../spec/tree.js';
import { issueList, quote } from '../text.js';
import { approve, objection, offer, outsideText } from './approval.js';
import { type Command, namesEpic, type Request } from './commands.js';

/** What a command changes, and the reply to it. */
export interface Response {
  text: string;
  effects?: Effect[];
}

const USAGE =
  'The commands are `/plate draft`, `/plate plan`, `/plate go`, `/plate answer N text`, `/plate retry #N`, `/plate skip #N`, `/plate pause` and `/plate resume`.';
const FORGET_REFUSALS = record({ kind: 'ledger', set: { refusals: {}, fault: undefined, bases: undefined } });

export function respondOnEpic(
  snapshot: Snapshot,
  { name, subject }: Pick<Request, 'name' | 'subject'>,
  { by, at }: Pick<Command, 'by' | 'at'>,
): Response {
  const epic = snapshot.epics.find(({ number }) => number === subject);
  if (!epic) return { text: snapshot.notEpics.get(subject) ?? USAGE };
  const show = record({ kind: 'epic', issue: subject, set: { shown: undefined, offered: offer(snapshot, epic) } });
  if (name === 'plan') return { text: '', effects: [show] };
  const refusal = whyHalfDrafted(snapshot.ledger, subject) ?? objection(epic, snapshot.epics);
  if (refusal) return { text: refusal, effects: [show] };
  const stop = stopOf(snapshot);
  const off = allowsWork(toleranceFor(snapshot, subject)) ? '.' : `, but the risk tolerance is \`off\`. ${TURN_ON}`;
  const approval = approve(snapshot, epic, by, at);
  const changed = Object.keys(outsideText(snapshot, epic))
    .map(Number)
    .filter((issue) => !approval.outside[issue]);
  const except =
    changed.length > 0
      ? ` That leaves out ${issueList(changed)}, edited meanwhile: read it, then comment \`/plate go\` again.`
      : '';
  return {
    text: `Approved #${subject} for ${quote(by)}${stop ? `, but ${stop.reason}. ${stop.fix ?? ''}` : off}${except}`,
    effects: [record({ kind: 'epic', issue: subject, set: { approval, offered: undefined } }), FORGET_REFUSALS],
  };
}

export function respond(snapshot: Snapshot, doubts: readonly Doubt[], request: Request, command: Command): Response {
  const { name, subject } = request;
  if (name === 'answer')
    return answerQuestion(snapshot.ledger, doubts, request.named ? subject : undefined, request.text);
  if (name === 'draft') return respondToDraft(snapshot, request, command);
  if (namesEpic(request)) return respondOnEpic(snapshot, request, command);
  if (name === 'pause') {
    return {
      text: 'Paused all new work and merges. `/plate resume` continues.',
      effects: [record({ kind: 'ledger', set: { paused: { by: command.by } } })],
    };
  }
  if (name === 'resume')
    return {
      text: 'Resumed.',
      effects: [record({ kind: 'ledger', set: { paused: undefined } }), FORGET_REFUSALS, ...resumeAgents(snapshot)],
    };
  if (name !== 'retry' && name !== 'skip') return { text: `${quote(`/plate ${name}`, 40)} is not a command. ${USAGE}` };
  const at = locate(snapshot.epics, subject);
  if (!at)
    return { text: `#${subject} is not a Trace or Feature of a planned Epic. Name one, as in \`/plate ${name} #12\`.` };
  if ((at.trace ?? at.feature).state !== 'open') return { text: `#${subject} is closed. Reopen it first.` };
  const epic = at.epic.number;
  if (name === 'skip') {
    const parked = {
      reason: `${quote(command.by)} skipped it`,
      fix: `Comment \`/plate retry #${subject}\` to build it, or close it as not planned.`,
    };
    return { text: `Skipped #${subject}.`, effects: [note(subject, { epic, parked })] };
  }
  const cleared = {
    epic,
    attempts: 0,
    tokens: 0,
    needs: undefined,
    parked: undefined,
    blocked: undefined,
    task: undefined,
    conflict: undefined,
    tried: undefined,
    queued: undefined,
    failed: undefined,
  };
  const { task } = snapshot.ledger.items[subject] ?? {};
  const leftOpen = task ? ` Task #${task} stays open until you close it.` : '';
  return { text: `#${subject} will be tried again.${leftOpen}`, effects: [note(subject, cleared), FORGET_REFUSALS] };
}
