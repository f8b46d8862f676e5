import { admit } from '../core/budget/admit.js';
import { planView } from '../core/control/plan-view.js';
import { draftOf } from '../core/draft/request.js';
import type { Wait } from '../core/effects.js';
import { visibleText } from '../core/spec/markdown.js';
import { SECOND } from '../core/time.js';
import type { Drafted } from '../report/draft.js';
import { waitSentence } from '../report/waits.js';
import { tick, type Ticked } from '../tick/tick.js';
import type { World } from './connect.js';
import { startWork } from './cycle.js';

/** How often to look while another machine has the draft, or every runner is taken. */
const PAUSE = 15 * SECOND;

function ownWaits({ waits }: Ticked): Wait[] {
  return waits.filter(({ issue, what }) => !issue && (what === undefined || what === 'The draft of an idea'));
}

/** What would keep the draft from starting, had its idea been recorded. */
function rehearsal({ snapshot }: Ticked): Drafted {
  const { oid: base, name: on } = snapshot.target;
  const errand = { key: 'draft', kind: 'draft', what: 'the draft', brief: '' } as const;
  const moves = [...admit(snapshot, [{ is: 'want', kind: 'draft', issue: 0, epic: 0, base, on, errand }])];
  return { state: 'dry-run', waits: moves.filter((move) => move.is === 'wait').map(waitSentence) };
}

function drafted({ github }: World, { snapshot, waits }: Ticked, number: number): Drafted {
  const { serverUrl, owner, repo } = github.address;
  const epic = snapshot.epics.find((one) => one.number === number);
  const url = `${serverUrl}/${owner}/${repo}/issues/${number}`;
  return { state: 'drafted', epic: number, url, plan: epic && planView(snapshot, epic, waits), waits: [] };
}

/**
 * Has the agent draft an Epic from an idea, files it and posts its plan, all in this process. It starts no other work,
 * merges nothing and approves nothing. `signal` stops the agent; its spend is then settled, and the draft is left waiting.
 */
export async function draft(world: World, idea: string, { signal }: { signal: AbortSignal }): Promise<Drafted> {
  const asked = { idea: visibleText(idea).trim(), at: world.now() };
  for (let afresh = true; ; afresh = false) {
    const stopping = signal.aborted;
    const ticked = await tick(world, { reach: 'requests', draft: { ...asked, stopping }, afresh });
    if (world.dryRun) return rehearsal(ticked);
    await Promise.all(ticked.orders.map(async (order) => (await startWork(world, order, signal)).finished));
    if (ticked.orders.length > 0) continue;
    const { ended, numbers: [epic] = [] } = draftOf(ticked.snapshot, asked) ?? {};
    if (ended?.failed) return { state: 'failed', reason: ended.failed, epic, waits: [] };
    if (ended && epic) return drafted(world, ticked, epic);
    const waits = ownWaits(ticked);
    if (stopping || !waits.some(({ until }) => until !== 'person'))
      return { state: 'waiting', epic, waits: waits.map(waitSentence) };
    await world.sleep(PAUSE, signal);
  }
}
