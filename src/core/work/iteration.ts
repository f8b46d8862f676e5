import { admit } from '../budget/admit.js';
import { askPerson, type Move, record, type Step, step } from '../effects.js';
import { chargeOf, type Hold, NO_USAGE } from '../ledger/ledger.js';
import { allowsWork } from '../risk/matrix.js';
import { repositoryTolerance, stopOf, TURN_ON } from '../risk/tolerance.js';
import type { Snapshot } from '../snapshot.js';
import { count, dollars } from '../text.js';
import { about, type Errand } from './errand.js';
import { noteObstacles, whyFaulted } from './obstacles.js';
import type { Ending } from './result.js';

/** Every run of `iterate` shares one record, so each hold is sized by what the last one showed. */
const ITERATION: Errand = { key: 'iterate', kind: 'iterate', what: 'a run of `iterate`', brief: '' };

/** Sets budget aside for a later job of this run, which works towards a goal in a checkout of its own. */
export function holdForIteration(snapshot: Snapshot): Move[] {
  const { run, ledger, target } = snapshot;
  const isOurs = ({ kind, owner }: Hold): boolean =>
    kind === 'iterate' && owner.place === run.owner.place && owner.pid === run.owner.pid;
  if (!run.iterate || Object.values(ledger.holds).some(isOurs)) return [];
  const work = { kind: ITERATION.kind, issue: 0, epic: 0, base: target.oid, on: target.name, errand: ITERATION };
  const off = allowsWork(repositoryTolerance(snapshot))
    ? undefined
    : askPerson(undefined, 'the risk tolerance is `off`', TURN_ON);
  const wait = stopOf(snapshot) ?? off ?? whyFaulted(snapshot, work);
  return wait ? [about(wait, ITERATION.what)] : [...admit(snapshot, [{ is: 'want', ...work }])];
}

/** The change stayed in that job's workspace, so only the spend is left to record. */
export function settleIteration(snapshot: Snapshot, hold: Hold, ending: Ending): Step {
  const result = ending.kind === 'result' ? ending.result : undefined;
  const usage = ending.kind === 'unstarted' ? NO_USAGE : chargeOf(hold, result?.usage);
  return step(
    undefined,
    `Charged ${ITERATION.what} ${count(usage.tokens, 'token')} and ${dollars(usage.usd)}.`,
    record({ kind: 'errand', key: ITERATION.key, set: { at: snapshot.now } }),
    ...(result ? noteObstacles(snapshot, hold, result) : []),
    record({ kind: 'settle', hold, usage, attempt: false }),
  );
}
