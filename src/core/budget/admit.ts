import type { Config } from '../config/config.js';
import { askPerson, note, record, type Step, step, type Wait, waitFor, type Want } from '../effects.js';
import { apply } from '../ledger/entries.js';
import { type Hold, type Ledger, NO_USAGE, total, type Usage } from '../ledger/ledger.js';
import { suitesFor } from '../proof/suites.js';
import { stepsOf } from '../questions/drift.js';
import type { Snapshot } from '../snapshot.js';
import { count, digest } from '../text.js';
import { after, HOUR, MINUTE } from '../time.js';
import { isAdvice } from '../work/advice.js';
import { about } from '../work/errand.js';
import { DOING } from '../work/want.js';
import { type Breach, breaches, dollarsFor, holdSize } from './budget.js';

/** How long past its time limit a hold stays open: a matrix leg may queue for a runner first. */
const GRACE = { workflow: 6 * HOUR, step: 5 * MINUTE, cli: 5 * MINUTE };

function sizeOf({ config, ledger }: Snapshot, { kind, errand }: Want): Usage {
  if (kind === 'verify') return NO_USAGE;
  const usual = holdSize(config);
  const left = (errand?.maxTokens ?? Infinity) - (ledger.errands?.[errand?.key ?? '']?.tokens ?? 0);
  return left < usual.tokens ? total([{ tokens: left, usd: dollarsFor(config, left) }]) : usual;
}

function holdFor(snapshot: Snapshot, want: Want): Hold {
  const { config, ledger, now, run } = snapshot;
  const { kind, issue, base, on, covers, errand } = want;
  return {
    id: `${kind}-${issue}-${digest([run.owner, now, ledger.revision, errand?.key ?? ledger.items[issue]]).slice(0, 8)}`,
    kind,
    issue,
    owner: run.owner,
    ...sizeOf(snapshot, want),
    at: now,
    deadline: after(now, config.engine.work_minutes * MINUTE + GRACE[run.owner.host]),
    base,
    on,
    covers,
    epic: want.epic || undefined,
    errand: errand && { key: errand.key, what: errand.what, procedure: errand.procedure },
  };
}

function overBudget({ issue }: Hold, { key, cap, held, sizedBy, clears }: Breach): Wait {
  const reason = `its hold of ${held} would pass the budget of ${cap}`;
  if (clears === 'work') return waitFor('event', issue, `${reason} until other work ends`);
  const otherwise =
    clears === 'never' ? `lower \`${sizedBy}\`` : `leave it for the first run of the next UTC ${clears}`;
  return askPerson(issue, reason, `Raise \`${key}\` in \`.plate\`, or ${otherwise}.`);
}

function whyUnequipped({ engine }: Config, { issue, kind, errand }: Want): Wait | undefined {
  const missing = (what: string, key: string): Wait =>
    askPerson(issue, `no ${what} is set`, `Set \`engine.${key}\` in \`.plate\`.`);
  if (suitesFor(engine).length === 0 && !(errand && isAdvice(kind))) return missing('test command', 'test');
  return engine.agent || kind === 'verify' ? undefined : missing('agent', 'agent');
}

/** Turns ready work into holds, in order, as far as the runner limit and every cap allow. */
export function* admit(snapshot: Snapshot, wants: readonly Want[]): Generator<Step | Wait> {
  const { config, now, run } = snapshot;
  const slots = config.engine.max_parallel;
  let ledger: Ledger = snapshot.ledger;
  // Test runs go first: they are short, and others wait behind them.
  for (const want of wants.toSorted((a, b) => Number(b.kind === 'verify') - Number(a.kind === 'verify'))) {
    const { issue, kind, epic, errand } = want;
    const hold = holdFor(snapshot, want);
    const passed = kind === 'verify' ? [] : breaches(config, ledger, now, hold);
    const binding = passed.find(({ lifted }) => !lifted);
    const full = Object.keys(ledger.holds).length >= slots;
    const wait =
      whyUnequipped(config, want) ??
      (binding && overBudget(hold, binding)) ??
      (full
        ? waitFor('event', issue, `${count(slots, 'work item')} may run at once (\`engine.max_parallel\`)`)
        : undefined);
    if (wait) {
      yield errand ? about(wait, errand.what) : wait;
      continue;
    }
    ledger = apply(ledger, { kind: 'hold', hold });
    const warning = passed[0] ? `, past the budget of ${passed[0].cap} as \`warn\` allows` : '';
    if (errand) {
      yield { ...step(undefined, `Started ${errand.what}${warning}.`, record({ kind: 'hold', hold })), errand };
      continue;
    }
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
