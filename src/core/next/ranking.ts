import { pressureOf } from '../budget/pressure.js';
import { draftsUnderWay } from '../draft/record.js';
import type { Gap } from '../goals/gaps.js';
import { epicsUnderWay, type Snapshot } from '../snapshot.js';
import { plainTitle } from '../spec/issue.js';
import { count, digest, dollars, list, quote } from '../text.js';
import { type Action, KINDS, type Survey } from './action.js';

function* ofEpics(snapshot: Snapshot, { epics }: Survey): Generator<Action> {
  const underWay = epicsUnderWay(snapshot);
  for (const epic of underWay) {
    const what = `Epic #${epic.number} ${quote(plainTitle(epic), 80)} is under way.`;
    yield { kind: 'advance-epic', key: `epic-${epic.number}`, what, how: 'Each run takes it further.' };
  }
  const drafted = draftsUnderWay(snapshot.ledger).map(([, { adopts, source, numbers }]) =>
    adopts ? source : numbers[0],
  );
  const inHand = new Set([...underWay.map(({ number }) => number), ...drafted]);
  for (const { number, title } of epics.filter((one) => !inHand.has(one.number))) {
    const planned = snapshot.ledger.epics[number] !== undefined;
    yield {
      kind: planned ? 'approve-epic' : 'plan-epic',
      key: `epic-${number}`,
      what: `Epic #${number} ${quote(title, 80)} ${planned ? 'has a plan that is not approved' : 'has no plan'}.`,
      how: `Comment \`/plate ${planned ? 'go' : 'plan'}\` on it.`,
    };
  }
}

function ofGap({ kind, key, question, message, fix }: Gap): Action {
  const gap = { key, what: message, how: fix };
  if (kind === 'missing-section') return { ...gap, kind: 'write-goals' };
  if (kind === 'dead-evidence') {
    const title = 'Correct a reference on the Goals page';
    return {
      ...gap,
      kind: 'mend-evidence',
      task: { risk: 'low', yields: 'change', finding: key, title, subject: [message] },
    };
  }
  const subject = [quote(question, 1000)];
  return {
    ...gap,
    kind: 'research-question',
    task: { risk: 'medium', yields: 'answer', finding: key, title: question, subject },
  };
}

function* ofFiles({ fragments: { unreleased, faults }, compiled }: Survey): Generator<Action> {
  if (faults.length > 0)
    yield {
      kind: 'mend-fragments',
      key: `fragments-${digest(faults)}`,
      what: `${count(faults.length, 'release fragment')} cannot be used: ${faults[0] ?? ''}`,
      how: 'Correct each file.',
      task: {
        risk: 'low',
        yields: 'change',
        finding: 'drift-fragments',
        title: 'Correct malformed release fragments',
        subject: [...faults],
      },
    };
  if (compiled.length > 0) {
    const subject = compiled.map((path) => quote(path));
    yield {
      kind: 'remove-compiled',
      key: `compiled-${digest(compiled)}`,
      what: `Git tracks ${count(compiled.length, 'compiled file')}: ${list(subject)}.`,
      how: 'Remove them, and add them to `.gitignore`.',
      task: {
        risk: 'high',
        yields: 'change',
        finding: 'binary-hygiene',
        title: 'Stop tracking compiled files',
        subject,
      },
    };
  }
  if (unreleased > faults.length)
    yield {
      kind: 'cut-release',
      key: 'release',
      what: `There ${unreleased === 1 ? 'is' : 'are'} ${count(unreleased, 'unreleased fragment')}.`,
      how: 'Cut a release.',
    };
}

function* ofCosts(snapshot: Snapshot): Generator<Action> {
  if (pressureOf(snapshot) === 'normal') return;
  const [dearest] = Object.entries(snapshot.ledger.history?.spendBy ?? {}).sort(([, a], [, b]) => b.tokens - a.tokens);
  const most = dearest
    ? ` The most so far has gone to ${quote(dearest[0])}: ${count(dearest[1].tokens, 'token')} (${dollars(dearest[1].usd)}).`
    : '';
  yield {
    kind: 'review-costs',
    key: 'costs',
    what: `The budget is nearly spent.${most}`,
    how: 'Raise it in `.plate`, or ask for less.',
  };
}

/** What is worth doing, the most pressing first. */
export function rank(snapshot: Snapshot, survey: Survey): Action[] {
  const { waits, due, setup, gaps, epics } = survey;
  const unapproved = new Set(
    epics.map(({ number }) => number).filter((number) => !snapshot.ledger.epics[number]?.approval),
  );
  const blocked = waits.filter(({ until, issue = 0 }) => until === 'person' && !unapproved.has(issue));
  const actions: Action[] = [
    ...blocked.map(({ issue, what = 'The engine', reason, fix = '' }): Action => ({
      kind: 'unblock',
      key: `wait-${digest([issue, what, reason])}`,
      what: `${issue ? `#${issue}` : what} waits: ${reason}.`,
      how: fix,
    })),
    ...due.map((id): Action => ({
      kind: 'run-procedure',
      key: `procedure-${id}`,
      what: `The procedure ${quote(id)} is due.`,
      how: 'The next run takes it up.',
    })),
    ...setup.map(({ kind, message, fix }): Action => ({
      kind: 'mend-setup',
      key: `${kind}-${digest(message)}`,
      what: message,
      how: fix,
    })),
    ...gaps.map(ofGap),
    ...ofEpics(snapshot, survey),
    ...ofFiles(survey),
    ...ofCosts(snapshot),
  ];
  return actions.sort((a, b) => KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind));
}
