import { counted, cycleRun } from '../../src/core/budget/outcomes.js';
import { type Command, COMMAND_WINDOW, parseRequests } from '../../src/core/control/commands.js';
import { refusalOf } from '../../src/core/control/refusals.js';
import { type Effect, record, step } from '../../src/core/effects.js';
import { Failure } from '../../src/core/failure.js';
import { apply } from '../../src/core/ledger/entries.js';
import { emptyLedger, type Ledger } from '../../src/core/ledger/ledger.js';
import { beginRun, tidyRecords } from '../../src/core/procedures/agenda.js';
import { readCatalog } from '../../src/core/procedures/catalog.js';
import { endRun } from '../../src/core/procedures/ending.js';
import { errandsPrefix } from '../../src/core/procedures/record.js';
import type { Snapshot } from '../../src/core/snapshot.js';
import { readEpic } from '../../src/core/spec/tree.js';
import { digest } from '../../src/core/text.js';
import { after, DAY, type Instant } from '../../src/core/time.js';
import type { Ending } from '../../src/core/work/result.js';
import { BUILT_INS } from '../../src/procedures/built-ins.js';
import { feature, issue } from '../core/issues.js';
import { epicBody } from '../fixtures/specs.js';
import { Model } from '../properties/model.js';

const START = '2027-01-01T03:17:00.000Z';
const BLOCKED = { question: 'Which currency?', options: ['Euro', 'Pound'], context: 'The catalog names none' };

/** One Epic of two Traces, decided by the engine's own rules, on a clock. The agent of its second asks a question. */
class Delivery extends Model {
  now: Instant = START;
  private asking?: string;

  constructor(
    readonly number: number,
    readonly comments: Command[],
  ) {
    const traces = [0, 1].map((nth) => ({ areas: [`src/${nth}.js`] }));
    super(
      readEpic(issue(number, 'epic', epicBody(), { children: [feature(number + 1, number + 2, traces)] }), 'staged'),
    );
  }

  say(text: string): void {
    const id = 5e9 + this.comments.length;
    this.comments.push({
      id,
      issue: this.number,
      by: 'writer',
      at: this.now,
      requests: parseRequests(text, this.number),
    });
  }

  take(effects: readonly Effect[]): void {
    for (const effect of effects) if (effect.kind === 'record') this.ledger = apply(this.ledger, effect.entry);
  }

  override snapshot(): Snapshot {
    const base = super.snapshot();
    const endings = [...base.endings].map(([id, ending]): [string, Ending] => {
      if (id.startsWith(`build-${this.number + 3}-`)) this.asking ??= id;
      const result = { format: 1, hold: id, usage: { tokens: 123_456, usd: 0.123456 } } as const;
      const real =
        id === this.asking
          ? { result: { ...result, blocked: BLOCKED }, change: undefined }
          : { result: { ...ending['result'], ...result } };
      return [id, { ...ending, ...real, minutes: 9, artifact: parseInt(digest(id).slice(0, 8), 16) }];
    });
    const since = after(this.now, -COMMAND_WINDOW);
    return {
      ...base,
      now: this.now,
      endings: new Map(endings),
      commands: this.comments.slice(-99).filter(({ at }) => at >= since),
    };
  }
}

/** What the procedures' runner, a draft and a refused write record in a night. */
function night(delivery: Delivery, day: number): void {
  // The repository has a chore of its own, under a new name each month.
  const chore = { id: `chore-${Math.floor(day / 30)}`, cadence: 'nightly', steps: [{ tool: 'agent' }] };
  const catalog = readCatalog(BUILT_INS, [{ name: 'chore.json', text: JSON.stringify(chore) }]);
  const snapshot = { ...delivery.snapshot(), catalog };
  const { now: at } = delivery;
  for (const procedure of catalog.procedures) {
    const { id } = procedure;
    const run = { ...beginRun(snapshot, id), opened: [day] };
    const report = {
      result: day % 9 ? 'applied' : 'failed',
      reason: day % 9 ? undefined : 'GitHub answered 502. '.repeat(40),
      tokens: 54_321,
      usd: 0.54,
    };
    delivery.take([
      record({ kind: 'errand', key: `${errandsPrefix(id, run)}0`, set: { at } }),
      counted(snapshot, day % 9 ? 'procedureRuns' : 'procedureFailures', run.key),
    ]);
    delivery.take(
      endRun({ ...snapshot, ledger: delivery.ledger }, procedure, run, report as never, { 0: digest(day) }),
    );
  }
  delivery.take([...tidyRecords({ ...snapshot, ledger: delivery.ledger })].flatMap(({ effects }) => effects));
  const refused = step(day, undefined, { kind: 'close', issue: day });
  delivery.take([
    ...(['gapsFound', 'gapsClosed', 'mergedByHand'] as const).map((what) => counted(snapshot, what, `gap ${day}`)),
    record({ kind: 'stub', key: digest(day) }),
    record({ kind: 'errand', key: `abandoned-${day}`, set: { at } }),
    record({ kind: 'draft', id: digest(day), set: { at, idea: digest(day), numbers: [day], ended: { at } } }),
    record({ kind: 'pull', pull: 9000 + day, set: { told: [digest(day).slice(0, 10)] } }),
    record({ kind: 'history', change: 'delegate', key: digest(day).slice(0, 10), run: digest(day).slice(0, 10) }),
    record(refusalOf(snapshot, refused, new Failure('refused', 'GitHub answered 403.', 'Allow it.'))),
    record(cycleRun({ ...snapshot.run.owner, host: 'workflow', run: 9e9 + day }, [], at, at)),
  ]);
}

/** The ledger at the end of each day. Every four days an Epic is planned, approved, asked about and merged. */
export function* days(count: number): Generator<{ ledger: Ledger; merged: number }> {
  const comments: Command[] = [];
  let [ledger, merged, delivery] = [emptyLedger(), 0, new Delivery(10_000, comments)];
  for (let day = 0; day < count; day++) {
    if (day % 4 === 0) delivery = new Delivery(10_000 + 2 * day, comments);
    Object.assign(delivery, { ledger, now: after(START, day * DAY) });
    night(delivery, day);
    delivery.say(`/plate pause\n/plate resume\n/plate ${['plan', 'go', 'answer b', 'lanch'][day % 4]}`);
    for (delivery.tick(); delivery.events().length > 0; delivery.tick()) for (const event of delivery.events()) event();
    merged += Number(day % 4 === 3 && delivery.epic.state === 'done');
    ({ ledger } = delivery);
    yield { ledger, merged };
  }
}
