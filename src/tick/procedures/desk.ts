import { keyOf } from '../../core/control/refusals.js';
import { type Effect, record, type Step, step } from '../../core/effects.js';
import type { FiledFinding } from '../../core/procedures/findings.js';
import type { Snapshot } from '../../core/snapshot.js';
import { LIST_LAG } from '../../github/client.js';
import { readFiled } from '../../procedures/filed.js';
import type { Inspection } from '../../procedures/inspection.js';
import { inspectionOf, type Reading } from '../introspect.js';
import type { Writer } from '../writer.js';

/** Takes a step as the tick takes its own: it is logged, and its holds become orders. False if it was refused. */
export type Take = (snapshot: Snapshot, step: Step) => Promise<boolean>;

/** What procedures read and write through in one tick. */
export class Desk {
  /** This tick's own writes are entered here, since GitHub's lists may lag behind them. */
  private findings?: Promise<FiledFinding[]>;
  private mayHaveOpened = false;
  private seen!: Inspection;

  constructor(
    readonly reading: Reading,
    private readonly writer: Writer,
    private readonly takeStep: Take,
  ) {}

  see(snapshot: Snapshot): void {
    this.seen = inspectionOf(this.reading, snapshot);
  }

  /** With the ledger and the time as they are now. */
  get snapshot(): Snapshot {
    return { ...this.seen.snapshot, ledger: this.writer.ref.ledger, now: this.reading.world.now() };
  }

  get inspection(): Inspection {
    return { ...this.seen, snapshot: this.snapshot };
  }

  readonly filed = (): Promise<FiledFinding[]> => {
    this.findings ??= readFiled(this.inspection);
    return this.findings;
  };

  async enter(finding: FiledFinding): Promise<void> {
    const others = (await this.filed()).filter(({ issue }) => issue !== finding.issue);
    this.findings = Promise.resolve([...others, finding].sort((a, b) => a.issue - b.issue));
  }

  /** After a request that may or may not have taken effect. An issue that was just opened is given time to be listed. */
  async forgetFindings(): Promise<void> {
    if (this.mayHaveOpened) await this.reading.world.sleep(LIST_LAG);
    this.mayHaveOpened = false;
    this.findings = undefined;
  }

  /** Gives GitHub's reason if it refuses. A run keeps count of its own tries, so the refusal leaves the ledger. */
  async take(one: Step): Promise<string | undefined> {
    this.mayHaveOpened ||= one.effects.some(({ kind }) => kind === 'openFinding' || kind === 'openStub');
    if (await this.takeStep(this.snapshot, one)) return undefined;
    const key = keyOf(one);
    const { reason = 'GitHub refused it.', fix = '' } = this.writer.ref.ledger.refusals[key] ?? {};
    await this.do(record({ kind: 'refusal', key }));
    return `${reason} ${fix}`.trim().replace(/\.$/, '');
  }

  do(...effects: Effect[]): Promise<string | undefined> {
    return this.take(step(undefined, undefined, ...effects));
  }
}
