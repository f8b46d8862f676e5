import type { Config } from '../config/config.js';
import { askPerson, note, record, type Step, step, type Wait, waitFor, type Want } from '../effects.js';
import { apply } from '../ledger/entries.js';
import { type Hold, type Ledger } from '../ledger/ledger.js';
import { suitesFor } from '../proof/suites.js';
import { stepsOf } from '../questions/drift.js';
import type { Snapshot } from '../snapshot.js';
import { count, digest } from '../text.js';
import { after, HOUR, MINUTE } from '../time.js';
import { isAdvice } from '../work/advice.js';
import { about } from '../work/errand.js';
import { DOING } from '../work/want.js';
import { breaches } from './budget.js';
import { minuteBreaches } from './minutes.js';
import { sizeFor } from './size.js';
import { haltAt, overBudget, whileProbing, whyHalted, whyLowPriorityWaits } from './stops.js';
import { whyTooSmallFor } from './too-small.js';

/** How long past its time limit a hold stays open: a matrix leg may queue for a runner first. */
const GRACE = { workflow: 6 * HOUR, step: 5 * MINUTE, cli: 5 * MINUTE };

function holdFor(snapshot: Snapshot, want: Want): Hold {
  const { config, ledger, now, run } = snapshot;
  const { kind, issue, base, on, covers, errand } = want;
  return {
    id: `${kind}-${issue}-${digest([run.owner, now, ledger.revision, errand?.key ?? ledger.items[issue]]).slice(0, 8)}`,
    kind,
    issue,
    owner: run.owner,
    ...sizeFor(snapshot, want),
    at: now,
    deadline: after(now, config.engine.work_minutes * MINUTE + GRACE[run.owner.host]),
    base,
    on,
    covers,
    epic: want.epic || undefined,
    errand: errand && { key: errand.key, what: errand.what, procedure: errand.procedure },
  };
}

function whyUnequipped({ engine }: Config, { issue, kind, errand }: Want): Wait | undefined {
  const missing = (what: string, key: string): Wait =>
    askPerson(issue, `no ${what} is set`, `Set \`engine.${key}\` in \`.plate\`.`);
  if (suitesFor(engine).length === 0 && (!errand || kind === 'change')) return missing('test command', 'test');
  return engine.agent || kind === 'verify' ? undefined : missing('agent', 'agent');
}

/** Test runs go first: they are short, and others wait behind them. Procedures and delegation go last. */
function priority({ kind, errand }: Want): number {
  return kind === 'verify' ? 0 : errand?.procedure === undefined ? 1 : 2;
}

/** What keeps an agent from starting, whatever room the caps have. */
function whyNoAgent(snapshot: Snapshot, want: Want, hold: Hold, behind: boolean): Wait | undefined {
  const small = whyTooSmallFor(snapshot, want);
  if (small) return askPerson(want.issue, small.reason, small.fix);
  return whyHalted(snapshot, hold) ?? whyLowPriorityWaits(snapshot, hold, behind) ?? whileProbing(snapshot, hold);
}

/** Turns ready work into holds, in order, as far as the runner limit and every cap allow. */
export function* admit(snapshot: Snapshot, wants: readonly Want[]): Generator<Step | Wait> {
  const { config, now, run } = snapshot;
  const slots = config.engine.max_parallel;
  let ledger: Ledger = snapshot.ledger;
  let behind = false;
  let halt: Step | undefined;
  for (const want of wants.toSorted((a, b) => priority(a) - priority(b))) {
    const { issue, kind, epic, errand } = want;
    const hold = holdFor(snapshot, want);
    const isAgent = kind !== 'verify';
    const passed = [
      ...minuteBreaches(config, ledger, now, hold),
      ...(isAgent ? breaches(config, ledger, now, hold) : []),
    ];
    const binds = passed.filter(({ lifted }) => !lifted);
    const binding = binds.find(({ clears }) => clears !== 'work') ?? binds[0];
    const barred =
      whyUnequipped(config, want) ?? (isAgent ? whyNoAgent({ ...snapshot, ledger }, want, hold, behind) : undefined);
    if (binding && !barred && isAgent) {
      behind ||= binding.clears === 'work' && priority(want) === 1;
      halt ??= haltAt(snapshot, binding);
    }
    const full = Object.keys(ledger.holds).length >= slots;
    const wait =
      barred ??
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
    const firstHold = ledger.items[issue]?.firstHold ?? hold.tokens;
    const built = kind === 'build' || kind === 'repair' ? { built: stepsOf(snapshot, issue), firstHold } : {};
    yield step(
      issue,
      `Started ${DOING[kind]} #${issue}${warning}.`,
      note(issue, { epic, ...tolerance, ...built }),
      record({ kind: 'hold', hold }),
    );
  }
  if (halt) yield halt;
}
