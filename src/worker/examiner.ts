import type { Message } from '../core/passes/message.js';
import type { State } from '../core/passes/passes.js';
import type { Evidence } from '../core/proof/evidence.js';
import { protectedAmong } from '../core/risk/protected.js';
import type { Order } from '../core/work/order.js';
import { isForPerson } from '../core/work/verdict.js';
import type { Recorder } from '../git/recorder.js';
import { paragraphs } from '../report/fit.js';
import { failureText } from '../report/proof.js';
import { type Baseline, prove } from './proof/prove.js';
import { withOwnTests } from './proof/weakened.js';
import type { Workshop } from './workshop.js';

export const LEAK = "the change holds a secret's value";
const STAND_BY = 'If that is intended, change nothing and say so: a person will then decide.';

/** Judges a Trace's checkout after each pass. Each tree is proved once, in checkouts that the agent never touched. */
export class Examiner {
  readonly evidence = new Map<string, Evidence>();
  /** The findings for a person that the agent has had its chance to mend. */
  private readonly told = new Set<string>();

  constructor(
    private readonly shop: Workshop,
    private readonly order: Order,
    private readonly recorder: Recorder,
    private readonly conflicts: readonly string[],
    private readonly baseline: Baseline | undefined,
  ) {}

  /** Why a tree is not worth testing, if it is not. */
  async objection(tree: string): Promise<string | undefined> {
    const { recorder } = this;
    if ((await recorder.changed(tree)).length === 0) return 'the agent changed nothing';
    if (this.shop.secrets.addedBy(await recorder.patch(tree))) return LEAK;
    return (await recorder.unresolved(tree, this.conflicts)) ? 'the agent left conflict markers' : undefined;
  }

  private async prove(tree: string): Promise<Evidence> {
    const { shop, recorder, baseline } = this;
    const { hold, engine, repair, claims = { scenarios: [] } } = this.order;
    const subject = { source: recorder.folder, commit: await recorder.commit(tree), settings: engine };
    const proof = await prove(shop, { ...subject, ...claims, base: hold.base, baseline });
    const evidence = shop.secrets.maskAll(repair ? await withOwnTests(shop, subject, repair.top, proof) : proof);
    this.evidence.set(tree, evidence);
    await shop.sweep(recorder.checkout);
    return evidence;
  }

  async inspect(message?: Message): Promise<State> {
    const tree = await this.recorder.capture();
    const objection = await this.objection(tree);
    if (objection) return { tree, failure: { text: objection, cause: objection } };
    // Either goes to a person, whatever the tests say.
    const touched = protectedAmong(await this.recorder.changed(tree), this.order.engine.protected_paths);
    if (message?.blocked ?? touched.length > 0) return { tree };
    const evidence = this.evidence.get(tree) ?? (await this.prove(tree));
    const { passed, signature: cause } = evidence;
    const claimed = message !== undefined && !message.marker;
    if (passed || (claimed && this.told.has(cause))) return { tree };
    if (claimed && isForPerson(evidence)) this.told.add(cause);
    return { tree, failure: { text: paragraphs(failureText(evidence), isForPerson(evidence) && STAND_BY), cause } };
  }
}
