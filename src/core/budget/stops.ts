import { askPerson, type Effect, record, type Step, step, type Wait, waitFor } from '../effects.js';
import type { Hold } from '../ledger/ledger.js';
import { dayOf } from '../time.js';
import type { Breach } from './budget.js';
import { isHalted, isThrottled, THROTTLE_PERCENT } from './pressure.js';
import type { Books } from './size.js';

function governed(wait: Wait): Wait {
  return { ...wait, throttled: true };
}

export function overBudget({ issue }: Hold, { key, cap, held, sizedBy, clears }: Breach): Wait {
  const reason = `its hold of ${held} would pass the budget of ${cap}`;
  if (clears === 'work') return governed(waitFor('event', issue, `${reason} until other work ends`));
  const otherwise =
    clears === 'never' ? `lower \`${sizedBy}\`` : `leave it for the first run of the next UTC ${clears}`;
  return governed(askPerson(issue, reason, `Raise \`${key}\` in \`.plate\`, or ${otherwise}.`));
}

/** Procedures and delegation take only what is to spare. `behind` says that other work is waiting for budget. */
export function whyLowPriorityWaits(books: Books, { issue, errand }: Hold, behind: boolean): Wait | undefined {
  if (errand?.procedure === undefined) return undefined;
  const reason = isThrottled(books)
    ? `${THROTTLE_PERCENT}% of a cap is spent, so low-priority work is throttled until the budget renews`
    : behind && 'other work is waiting for budget, and goes first';
  return reason ? governed(waitFor('event', issue, reason)) : undefined;
}

/** After a fault, one item finds out whether it has passed. */
export function whileProbing({ ledger }: Books, { issue }: Hold): Wait | undefined {
  const probing = ledger.fault && Object.values(ledger.holds).some(({ kind }) => kind !== 'verify');
  return probing ? waitFor('event', issue, 'one item is finding out whether the last fault has passed') : undefined;
}

export function whyHalted(books: Books, { issue }: Partial<Hold> = {}): Wait | undefined {
  const halted = books.ledger.history?.halted;
  if (!halted || !isHalted(books)) return undefined;
  return governed(
    askPerson(
      issue,
      `agents are paused, because work reached the budget of ${halted.cap} on ${halted.day}`,
      `Comment \`/plate resume\` on any issue. To go on before the budget renews, first raise \`${halted.key}\` in \`.plate\`.`,
    ),
  );
}

/** `action: pause` stops the agents at a cap. Once resumed, work waits at that cap for the rest of its period instead. */
export function haltAt({ config, ledger, now }: Books, { key, cap, clears }: Breach): Step | undefined {
  if (config.autonomy.token_budget.action !== 'pause' || (clears !== 'day' && clears !== 'month')) return undefined;
  const last = ledger.history?.halted;
  if (last?.cap === cap && last.day.startsWith(clears === 'day' ? dayOf(now) : now.slice(0, 7))) return undefined;
  return step(
    undefined,
    `Paused the agents at the budget of ${cap}. \`/plate resume\` continues.`,
    record({ kind: 'history', change: 'halt', halted: { day: dayOf(now), cap, key } }),
  );
}

export function resumeAgents({ ledger }: Books): Effect[] {
  const halted = ledger.history?.halted;
  return halted ? [record({ kind: 'history', change: 'halt', halted: { ...halted, resumed: true } })] : [];
}
