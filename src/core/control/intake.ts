import { recordIdea } from '../draft/request.js';
import { type Doubt, note, record, type Step, step } from '../effects.js';
import { Failure } from '../failure.js';
import { exceeds } from '../risk/levels.js';
import { standingTolerance } from '../risk/tolerance.js';
import { mayWrite, type Snapshot } from '../snapshot.js';
import { quote } from '../text.js';
import { after } from '../time.js';
import { keepApproval, objection, offer } from './approval.js';
import { COMMAND_WINDOW, type Command } from './commands.js';
import { respond, respondOnEpic, type Response } from './responses.js';

/** Their replies make one comment, which must fit. */
const MOST_COMMANDS = 100;

function handle(snapshot: Snapshot, doubts: readonly Doubt[], command: Command): Step {
  const responses: Response[] =
    command.requests.length > MOST_COMMANDS
      ? [{ text: `That comment has more than ${MOST_COMMANDS} commands, so none was carried out. Post them in parts.` }]
      : command.requests.map((request) => respond(snapshot, doubts, request, command));
  const text = responses
    .map((one) => one.text)
    .join('\n\n')
    .trim();
  const recent = Object.entries(snapshot.ledger.commands).filter(
    ([, { at }]) => at >= after(snapshot.now, -2 * COMMAND_WINDOW),
  );
  const handled = { at: command.at, reply: text ? { issue: command.issue, text } : undefined };
  const commands = Object.fromEntries([...recent, [command.id, handled] as const]);
  return step(
    command.issue,
    text.replaceAll('\n\n', ' ') || undefined,
    ...responses.flatMap(({ effects }) => effects ?? []),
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
  const { text, effects = [] } = respondOnEpic(snapshot, { name: 'go', subject: epic }, { by: snapshot.identity, at });
  // The comment shows who approved, and starts the repository's workflow.
  return step(epic, text, ...effects, { kind: 'sayGo', issue: epic });
}

/** Records this run's inputs, then writers' commands. One at a time, since each must see what the last one did. */
export function intake(snapshot: Snapshot, doubts: readonly Doubt[]): Step[] {
  const command = snapshot.commands.find(({ id }) => !snapshot.ledger.commands[id]);
  const next =
    recordInputs(snapshot) ??
    recordIdea(snapshot) ??
    keepApproval(snapshot) ??
    (command ? handle(snapshot, doubts, command) : recordApproval(snapshot));
  return next ? [next] : [];
}
