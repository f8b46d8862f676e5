import { parseBody, visibleText } from '../spec/markdown.js';
import { nameKey, readScenarios } from '../spec/scenarios.js';
import type { Feature, Trace } from '../spec/tree.js';
import { oneLine, quote } from '../text.js';
import type { Proposal } from './proposal.js';

export interface AimItem {
  /** Absent for a new Trace. */
  trace?: number;
  summary?: string;
  claims: string[];
  /** Areas and labels that it gains with the claims that it takes over. */
  areas: string[];
  labels: string[];
  /** Whether its claims differ from before. */
  changed: boolean;
}

export interface SetChange {
  change: 'add' | 'drop' | 'reword';
  name: string;
  gherkin?: string;
}

/** A checked proposal, kept in the ledger until the issues show it. */
export interface Aim {
  /** The work item that proposed it, and the Traces whose findings led to it. */
  id: string;
  after: number[];
  why: string;
  /** The unstarted Traces in their new order; absent when the plan stays as it is. */
  plan?: AimItem[];
  /** Traces left with no claim. */
  retired: number[];
  /** What it would do to the set of scenarios. With any, it waits for a person. */
  changes: SetChange[];
  accepted?: boolean;
  /** Why it was set aside. */
  refused?: string;
}

type Checked = Pick<Aim, 'plan' | 'retired' | 'changes' | 'refused'>;

export function refuse(refused: string): Checked {
  return { retired: [], changes: [], refused };
}

function isOneScenario({ name, gherkin = '' }: SetChange): boolean {
  const { scenarios } = readScenarios(parseBody(`\`\`\`gherkin\n${gherkin}\n\`\`\``));
  return (
    !/```|~~~/.test(gherkin) &&
    scenarios.length === 1 &&
    scenarios[0]?.text === gherkin &&
    nameKey(scenarios[0].name) === nameKey(name)
  );
}

/** Whatever the proposal says of itself, a name that appears in its plan or vanishes from it changes the set. */
function setChanges(
  { scenarios }: Feature,
  before: readonly string[],
  after: readonly string[],
  declared: Proposal['scenarios'],
): SetChange[] {
  const known = new Map(scenarios.map(({ name }) => [nameKey(name), name]));
  const kept = new Set(after.map(nameKey));
  const found = [
    ...before.filter((name) => !kept.has(nameKey(name))).map((name) => ({ change: 'drop', name, gherkin: undefined })),
    ...after.filter((name) => !known.has(nameKey(name))).map((name) => ({ change: 'add', name, gherkin: undefined })),
    ...declared,
  ];
  return [...new Map(found.map((one) => [nameKey(one.name), one])).entries()].flatMap(
    ([key, { change, name, gherkin }]): SetChange[] => {
      const written = known.get(key);
      if (change === 'drop') return written ? [{ change, name: written }] : [];
      return [
        {
          change: written ? 'reword' : 'add',
          name: written ?? oneLine(name, 300),
          gherkin: visibleText(gherkin ?? `Scenario: ${name}`).trim(),
        },
      ];
    },
  );
}

/** A Trace that takes over claims also takes their files and their risk: a re-aim cannot lower either. */
function itemOf(planned: NonNullable<Proposal['plan']>[number], movable: readonly Trace[]): AimItem {
  const own = movable.find(({ number }) => number === planned.trace);
  const keys = planned.claims.map(nameKey);
  const donors = movable.filter((trace) => trace !== own && trace.claims.some((name) => keys.includes(nameKey(name))));
  const lacking = (mine: readonly string[] | undefined, theirs: readonly string[]): string[] =>
    [...new Set(theirs)].filter((one) => !mine?.includes(one));
  return {
    trace: own?.number,
    summary: own ? undefined : oneLine(planned.summary ?? planned.claims[0] ?? '', 80),
    claims: planned.claims,
    // With no areas a Trace runs alone, and must go on doing so.
    areas:
      own?.areas.length === 0 ? [] : lacking(own?.areas, [...planned.areas, ...donors.flatMap(({ areas }) => areas)]),
    labels: lacking(
      own?.labels,
      donors.flatMap(({ labels }) => labels.filter((label) => /^(risk|need)\s*:/.test(label))),
    ),
    changed: keys.toSorted().join('\n') !== own?.claims.map(nameKey).sort().join('\n'),
  };
}

/** Checks a proposal against the Feature as it is now. Only the `movable` Traces may change. */
export function checkProposal(feature: Feature, movable: readonly Trace[], { plan, scenarios }: Proposal): Checked {
  const proposed = plan ?? movable.map(({ number, claims }) => ({ trace: number, claims, areas: [] }));
  const named = proposed.flatMap(({ trace }) => trace ?? []);
  const fixed = named.find(
    (number, index) => named.indexOf(number) < index || !movable.some((trace) => trace.number === number),
  );
  if (fixed) return refuse(`it lists #${fixed} twice, or #${fixed} is not an unstarted Trace of this Feature`);
  const claims = proposed.flatMap((item) => item.claims);
  const taken = feature.traces
    .filter((trace) => trace.state !== 'dropped' && !movable.includes(trace))
    .flatMap((trace) => trace.claims.map(nameKey));
  const twice = claims.find((name, index) =>
    [...taken, ...claims.slice(0, index).map(nameKey)].includes(nameKey(name)),
  );
  if (twice) return refuse(`it would have ${quote(twice)} claimed twice`);

  const changes = setChanges(
    feature,
    movable.flatMap((trace) => trace.claims),
    claims,
    scenarios,
  );
  const unreadable = changes.find((one) => one.change !== 'drop' && !isOneScenario(one));
  if (unreadable) return refuse(`its Gherkin for ${quote(unreadable.name)} is not one scenario of that name`);
  const keysOf = (change: SetChange['change']): string[] =>
    changes.filter((one) => one.change === change).map(({ name }) => nameKey(name));
  const unplaced = changes.filter(
    ({ change, name }) => change === 'add' && !claims.map(nameKey).includes(nameKey(name)),
  );
  const items = [...proposed, ...unplaced.map(({ name }) => ({ claims: [name], areas: [] }))]
    .map((item) => ({ ...item, claims: item.claims.filter((name) => !keysOf('drop').includes(nameKey(name))) }))
    .filter((item) => item.claims.length > 0)
    .map((item) => itemOf(item, movable));
  const retired = movable.map(({ number }) => number).filter((number) => !items.some(({ trace }) => trace === number));
  const same =
    retired.length === 0 &&
    items.every((item, index) => item.trace === movable[index]?.number && !item.changed && item.areas.length === 0);
  return { plan: same && changes.length === 0 ? undefined : items, retired, changes };
}
