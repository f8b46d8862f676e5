import { askPerson, note, record, type Step, step, type Wait, waitFor, type Want } from '../effects.js';
import { apply } from '../ledger/entries.js';
import { type Hold, type Ledger, NO_USAGE } from '../ledger/ledger.js';
import { suitesFor } from '../proof/suites.js';
import { stepsOf } from '../questions/drift.js';
import type { Snapshot } from '../snapshot.js';
import { count, digest, dollars } from '../text.js';
import { after, HOUR, MINUTE } from '../time.js';
import { isAdvice } from '../work/advice.js';
import { DOING } from '../work/want.js';
import { type Breach, breaches, holdSize } from './budget.js';

/** How long past its time limit a hold stays open: a matrix leg may queue for a runner first. */
const GRACE = { workflow: 6 * HOUR, step: 5 * MINUTE, cli: 5 * MINUTE };

function holdFor({ config, ledger, now, run }: Snapshot, { kind, issue, base, on, covers }: Want): Hold {
  return {
    id: `${kind}-${issue}-${digest([run.owner, now, ledger.revision, ledger.items[issue]]).slice(0, 8)}`,
    kind,
    issue,
    owner: run.owner,
    ...(kind === 'verify' ? NO_USAGE : holdSize(config)),
    at: now,
    deadline: after(now, config.engine.work_minutes * MINUTE + GRACE[run.owner.host]),
    base,
    on,
    covers,
  };
}

function overBudget(hold: Hold, { key, cap, forGood }: Breach): Wait {
  const money = key === 'cost_ceiling_usd';
  const reason = `its hold of ${money ? dollars(hold.usd) : count(hold.tokens, 'token')} would pass the budget of ${cap}`;
  const raise = `Raise \`autonomy.${key}\` in \`.plate\``;
  if (forGood) return askPerson(hold.issue, reason, `${raise}, or lower \`engine.hold_${money ? 'usd' : 'tokens'}\`.`);
  if (key.endsWith('per_cycle')) return waitFor('event', hold.issue, `${reason} until other work ends`);
  return askPerson(hold.issue, reason, `${raise}, or leave it for the first run of the next UTC day.`);
}

/** Turns ready work into holds, in order, as far as the runner limit and every cap allow. */
export function* admit(snapshot: Snapshot, wants: readonly Want[]): Generator<Step | Wait> {
  const { config, now, run } = snapshot;
  const { max_parallel: slots, agent } = config.engine;
  const test = suitesFor(config.engine).length > 0;
  let ledger: Ledger = snapshot.ledger;
  // Test runs go first: they are short, and others wait behind them.
  for (const want of wants.toSorted((a, b) => Number(b.kind === 'verify') - Number(a.kind === 'verify'))) {
    const { issue, kind, epic } = want;
    const hold = holdFor(snapshot, want);
    const passed = kind === 'verify' ? [] : breaches(config, ledger, now, hold);
    const binding = passed.find(({ lifted }) => !lifted);
    if (!test || (!agent && kind !== 'verify')) {
      yield askPerson(
        issue,
        `no ${test ? 'agent' : 'test command'} is set`,
        `Set \`engine.${test ? 'agent' : 'test'}\` in \`.plate\`.`,
      );
    } else if (binding) {
      yield overBudget(hold, binding);
    } else if (Object.keys(ledger.holds).length >= slots) {
      yield waitFor('event', issue, `${count(slots, 'work item')} may run at once (\`engine.max_parallel\`)`);
    } else {
      ledger = apply(ledger, { kind: 'hold', hold });
      const warning = passed[0] ? `, past the budget of ${passed[0].cap} as \`warn\` allows` : '';
      const tolerance = run.risk && !run.epic && !isAdvice(kind) ? { tolerance: run.risk } : {};
      const built = kind === 'build' || kind === 'repair' ? { built: stepsOf(snapshot, issue) } : {};
      yield step(
        issue,
        `Started ${DOING[kind]} #${issue}${warning}.`,
        note(issue, { epic, ...tolerance, ...built }),
        record({ kind: 'hold', hold }),
      );
    }
  }
}
