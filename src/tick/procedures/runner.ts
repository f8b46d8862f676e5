import type { Decision } from '../../core/decide.js';
import { step } from '../../core/effects.js';
import { agenda, procedureWaits, takeRequest, tidyRecords } from '../../core/procedures/agenda.js';
import type { RunReport } from '../../core/procedures/ending.js';
import type { Snapshot } from '../../core/snapshot.js';
import { settleFinished } from '../../core/work/settle.js';
import type { Reading } from '../introspect.js';
import type { Writer } from '../writer.js';
import { Desk, type Take } from './desk.js';

/** One tick's dealings with procedures. They have low priority: each gets a turn when nothing else is left to do. */
export class Runner {
  /** Whether another tick could get further at once. */
  private ready = false;
  private settled = false;
  private readonly visited = new Set<string>();
  private readonly desk: Desk;

  constructor(
    reading: Reading,
    private readonly writer: Writer,
    take: Take,
    /** Takes the runs that end. */
    private readonly reports: RunReport[],
  ) {
    this.desk = new Desk(reading, writer, take);
  }

  /** Records the run's `procedure` input before anything else is done, and gives the snapshot that shows it. */
  async begin(snapshot: Snapshot): Promise<Snapshot> {
    const { desk } = this;
    desk.see(snapshot);
    for (const request of takeRequest(snapshot)) await desk.take(request);
    return { ...snapshot, ledger: this.writer.ref.ledger };
  }

  /** Gives one procedure its turn. False when none is left. */
  async next(snapshot: Snapshot): Promise<boolean> {
    const { desk } = this;
    desk.see(snapshot);
    // A tick that reaches no further than requests must still collect what the agent did for this one.
    if (snapshot.run.procedure && snapshot.run.reach === 'requests' && !this.settled) {
      this.settled = true;
      for (const move of settleFinished(snapshot)) await desk.take(move);
      return true;
    }
    const procedure = agenda(snapshot).find(({ id }) => !this.visited.has(id));
    if (!procedure) {
      if (snapshot.run.reach === 'admit') for (const move of tidyRecords(snapshot)) await desk.take(move);
      return false;
    }
    const { id } = procedure;
    this.visited.add(id);
    // A status report is a dry run too, and must stay quick.
    if (desk.reading.world.dryRun && snapshot.run.procedure?.id !== id) {
      await desk.take(step(undefined, `Took up the procedure \`${id}\`.`));
      return true;
    }
    const { advance } = await import('./run.js');
    const { report, ready = false } = await advance(desk, procedure);
    if (report) this.reports.push(report);
    this.ready ||= ready;
    return true;
  }

  /** The tick's last decision, with what procedures wait for. */
  addTo(snapshot: Snapshot, decision: Decision): Decision {
    const waits = [...decision.waits, ...procedureWaits({ ...snapshot, ledger: this.writer.ref.ledger })];
    return { ...decision, waits, moreReady: decision.moreReady || this.ready };
  }
}
