import { uncounted } from '../core/budget/outcomes.js';
import { refusalOf } from '../core/control/refusals.js';
import type { Step, Write } from '../core/effects.js';
import { Failure } from '../core/failure.js';
import type { Entry } from '../core/ledger/entries.js';
import { restBeforeRequest, restBeforeStep, SHORT_REST, withOneMore } from '../core/ledger/pace.js';
import type { Snapshot } from '../core/snapshot.js';
import { after } from '../core/time.js';
import { GitHub } from '../github/client.js';
import { isBot } from '../github/people.js';
import { dispatchAgain } from '../github/runs.js';
import { LedgerRef } from '../store/ledger-ref.js';
import { perform } from './handlers.js';
import type { Reading } from './introspect.js';
import type { World } from './world.js';

/** Writes that change nothing that a snapshot holds, but for the ledger. */
const UNSEEN: readonly Write['kind'][] = [
  'reply',
  'refuse',
  'comment',
  'sayGo',
  'showPlan',
  'showQuestions',
  'audit',
  'handOver',
  'resolveThreads',
  'resolveRepaired',
  'showBabysitting',
  'save',
  'file',
  'replay',
  'sign',
  'beginRepair',
  'moveRepair',
  'dropSaved',
  'dropAnswers',
  'fileDraft',
  'tellDraft',
  'openStub',
  'dropArtifacts',
  'logRun',
];

/** Writes that only add a ref named after its own commit. A tick that has lost its lease does no harm with them. */
const HARMLESS: readonly Write['kind'][] = ['save', 'file', 'replay', 'keepAnswer'];

/** That an artifact is deleted needs no commit before the next write. If it is lost, the next tick deletes it again. */
function canWait(entry: Entry): boolean {
  return entry.kind === 'history' && entry.change === 'artifact' && entry.until === undefined;
}

/** The one dry-run switch: every write of the engine is made through this, or not at all. */
export async function unlessDry<T>({ dryRun }: World, write: () => Promise<T>): Promise<{ made: T } | undefined> {
  return dryRun ? undefined : { made: await write() };
}

/** Starts the next run. It changes nothing that a tick reads, so it needs no lease. */
export async function wake(world: World): Promise<void> {
  await unlessDry(world, () => dispatchAgain(world.github, world.owner.run, world.workflow?.()));
  world.say('Asked for the next run.');
}

/** Carries out one tick's steps, under the lease, which it takes only when there is something to write. */
export class Writer {
  readonly ref: LedgerRef;
  /** Whether GitHub must be read again before the next decision. */
  stale = false;

  /** The tick may stall between a handler's reading and its writing, so this one checks the lease at each write. */
  readonly fenced: Reading;

  constructor(private readonly reading: Reading) {
    const { world, repository, once } = reading;
    this.ref = new LedgerRef(world.mirror, world.owner, world.now, once.ledger, repository.ledger?.commit ?? null);
    const github = new GitHub(world.github.address, world.github.token, async (creates) => {
      if (creates) await this.pace();
      await this.ref.fence();
    });
    this.fenced = { ...reading, world: { ...world, github } };
  }

  /** Counts a request that creates something, once GitHub's limits have room for it. Earlier ticks' count too. */
  private async pace(): Promise<void> {
    const { now, sleep } = this.reading.world;
    const rest = restBeforeRequest(this.ref.ledger.created, now());
    if (rest > SHORT_REST) {
      const fix = `Nothing is lost; run again after ${after(now(), rest)}.`;
      throw new Failure('unavailable', "GitHub's hourly limit on creating content is nearly reached.", fix);
    }
    if (rest > 0) await sleep(rest);
    this.ref.jot({ kind: 'ledger', set: { created: withOneMore(this.ref.ledger.created, now()) } });
  }

  /** The milliseconds for which delivering must stand still, to keep within those limits. */
  get rest(): number {
    const { world, once } = this.reading;
    return world.dryRun || once.run.reach === 'requests' ? 0 : restBeforeStep(this.ref.ledger.created, world.now());
  }

  /** What was recorded is committed first, and a tick that has lost its lease gets no further. */
  write<T>(write: () => Promise<T>): Promise<{ made: T } | undefined> {
    return unlessDry(this.reading.world, async () => {
      const { identities } = this.ref.ledger;
      const { viewer } = this.reading.repository;
      if (isBot(viewer) && !identities.includes(viewer))
        this.ref.record({ kind: 'ledger', set: { identities: [...identities, viewer] } });
      await this.ref.fence();
      return write();
    });
  }

  /** False if GitHub refused the step. The refusal is then in the ledger, for the next decision to explain. */
  async take(snapshot: Snapshot, step: Step): Promise<boolean> {
    try {
      for (const effect of step.effects) {
        if (effect.kind === 'record') {
          if (canWait(effect.entry)) this.ref.jot(effect.entry);
          else this.ref.record(effect.entry);
          continue;
        }
        const make = (): Promise<Entry | undefined> => {
          this.stale ||= !UNSEEN.includes(effect.kind);
          return perform(this.fenced, snapshot, effect);
        };
        const outcome = await (HARMLESS.includes(effect.kind) ? unlessDry(this.reading.world, make) : this.write(make));
        // In a dry run, what follows a write would rest on something that did not happen.
        if (!outcome) break;
        if (outcome.made) this.ref.record(outcome.made);
      }
      return true;
    } catch (error) {
      if (!(error instanceof Failure) || (error.kind !== 'refused' && error.kind !== 'changed')) throw error;
      this.ref.record(refusalOf({ ...snapshot, ledger: this.ref.ledger, now: this.reading.world.now() }, step, error));
      for (const entry of uncounted(step)) this.ref.record(entry);
      return false;
    }
  }

  async finish(): Promise<void> {
    await unlessDry(this.reading.world, () => this.ref.release());
  }
}
