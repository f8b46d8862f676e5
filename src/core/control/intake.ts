import { type Doubt, type Effect, note, record, type Step, step } from '../effects.js';
import { Failure } from '../failure.js';
import { answerQuestion } from '../questions/answers.js';
import { exceeds } from '../risk/levels.js';
import { standingTolerance, stopOf, toleranceFor, TURN_ON } from '../risk/tolerance.js';
import { mayWrite, type Snapshot } from '../snapshot.js';
import { locate } from '../spec/tree.js';
import { issueList, quote } from '../text.js';
import { after } from '../time.js';
import { approve, keepApproval, objection, offer, outsideText } from './approval.js';
import { COMMAND_WINDOW, type Command, namesEpic, type Request } from './commands.js';

interface Answer {
  text: string;
  effects?: Effect[];
}

const USAGE =
  'The commands are `/plate plan`, `/plate go`, `/plate answer N text`, `/plate retry #N`, `/plate skip #N`, `/plate pause` and `/plate resume`.';
const FORGET_REFUSALS = record({ kind: 'ledger', set: { refusals: {}, fault: undefined, bases: undefined } });

function answerOnEpic(
  snapshot: Snapshot,
  { name, subject }: Pick<Request, 'name' | 'subject'>,
  { by, at }: Pick<Command, 'by' | 'at'>,
): Answer {
  const epic = snapshot.epics.find(({ number }) => number === subject);
  if (!epic) return { text: snapshot.notEpics.get(subject) ?? USAGE };
  const show = record({ kind: 'epic', issue: subject, set: { shown: undefined, offered: offer(snapshot, epic) } });
  if (name === 'plan') return { text: '', effects: [show] };
  const refusal = objection(epic, snapshot.epics);
  if (refusal) return { text: refusal, effects: [show] };
  const stop = stopOf(snapshot);
  const off = toleranceFor(snapshot, subject) === 'off' ? `, but the risk tolerance is \`off\`. ${TURN_ON}` : '.';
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

function answer(snapshot: Snapshot, doubts: readonly Doubt[], request: Request, command: Command): Answer {
  const { name, subject } = request;
  if (name === 'answer')
    return answerQuestion(snapshot.ledger, doubts, request.named ? subject : undefined, request.text);
  if (namesEpic(request)) return answerOnEpic(snapshot, request, command);
  if (name === 'pause') {
    return {
      text: 'Paused all new work and merges. `/plate resume` continues.',
      effects: [record({ kind: 'ledger', set: { paused: { by: command.by } } })],
    };
  }
  if (name === 'resume') return { text: 'Resumed.', effects: [record({ kind: 'ledger', set: { paused: undefined } })] };
  if (name !== 'retry' && name !== 'skip') return { text: `${quote(`/plate ${name}`, 40)} is not a command. ${USAGE}` };
  const epic = locate(snapshot.epics, subject)?.epic.number;
  if (!epic)
    return { text: `#${subject} is not a Trace or Feature of a planned Epic. Name one, as in \`/plate ${name} #12\`.` };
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
    parked: undefined,
    blocked: undefined,
    task: undefined,
    conflict: undefined,
    tried: undefined,
    queued: undefined,
    failed: undefined,
  };
  return { text: `#${subject} will be tried again.`, effects: [note(subject, cleared), FORGET_REFUSALS] };
}

function handle(snapshot: Snapshot, doubts: readonly Doubt[], command: Command): Step {
  const answers = command.requests.map((request) => answer(snapshot, doubts, request, command));
  const text = answers
    .map((one) => one.text)
    .join(' ')
    .trim();
  const recent = Object.entries(snapshot.ledger.commands).filter(
    ([, { at }]) => at >= after(snapshot.now, -2 * COMMAND_WINDOW),
  );
  const handled = { at: command.at, reply: text ? { issue: command.issue, text } : undefined };
  const commands = Object.fromEntries([...recent, [command.id, handled] as const]);
  return step(
    command.issue,
    text || undefined,
    ...answers.flatMap(({ effects }) => effects ?? []),
    record({ kind: 'ledger', set: { commands } }),
  );
}

/** Refuses a run's inputs, before anything is written, if they name the wrong issue or claim more than their sender may. */
export function checkInputs(snapshot: Snapshot): void {
  const { run, identity } = snapshot;
  const wrong = snapshot.notEpics.get(run.epic ?? 0);
  if (wrong) throw new Failure('input', wrong);
  const standing = standingTolerance(snapshot, run.epic);
  if (
    run.risk &&
    run.riskTypedBy &&
    exceeds(run.risk, standing) &&
    snapshot.roles.get(run.riskTypedBy) !== 'maintainer'
  ) {
    throw new Failure(
      'input',
      `Input \`risk\` is \`${run.risk}\`, above the tolerance of \`${standing}\`, and ${quote(run.riskTypedBy)} may not raise it.`,
      'That takes maintain or admin permission.',
    );
  }
  if (!run.approve) return;
  if (!mayWrite(snapshot, identity)) {
    throw new Failure(
      'input',
      `${quote(identity)} may not approve a plan.`,
      'That takes a person with write access, or a bot in `engine.bots`.',
    );
  }
  const refusal = snapshot.epics
    .filter(({ number }) => number === run.epic)
    .map((epic) => objection(epic, snapshot.epics))[0];
  if (refusal) throw new Failure('input', refusal);
}

function recordInputs(snapshot: Snapshot): Step | undefined {
  const { run, ledger, epics } = snapshot;
  const { epic, risk } = run;
  const found = epics.find(({ number, state }) => number === epic && state === 'open');
  if (!epic || !found) return undefined;
  const tracked = ledger.epics[epic];
  if (!tracked)
    return step(epic, undefined, record({ kind: 'epic', issue: epic, set: { offered: offer(snapshot, found) } }));
  if (!risk || tracked.risk === risk) return undefined;
  const items = Object.entries(ledger.items).filter(([, item]) => item.epic === epic);
  const cleared = items.map(([issue]) => note(Number(issue), { tolerance: undefined }));
  return step(
    epic,
    `Set the tolerance of #${epic} to \`${risk}\`.`,
    record({ kind: 'epic', issue: epic, set: { risk } }),
    ...cleared,
  );
}

function recordApproval(snapshot: Snapshot): Step | undefined {
  const { epic, approve: at } = snapshot.run;
  if (!epic || !at || (snapshot.ledger.epics[epic]?.approval?.at ?? '') >= at) return undefined;
  const { text, effects = [] } = answerOnEpic(snapshot, { name: 'go', subject: epic }, { by: snapshot.identity, at });
  // The comment shows who approved, and starts the repository's workflow.
  return step(epic, text, ...effects, { kind: 'sayGo', issue: epic });
}

/** Records this run's inputs, then writers' commands. One at a time, since each must see what the last one did. */
export function intake(snapshot: Snapshot, doubts: readonly Doubt[]): Step[] {
  const command = snapshot.commands.find(({ id }) => !snapshot.ledger.commands[id]);
  const next =
    recordInputs(snapshot) ??
    keepApproval(snapshot) ??
    (command ? handle(snapshot, doubts, command) : recordApproval(snapshot));
  return next ? [next] : [];
}
