import { type Doubt, type Effect, type Move, note, type Step, step, type Wait, waitFor } from '../effects.js';
import { keepAnswer } from '../questions/answers.js';
import { hasJoined } from '../schedule/standing.js';
import { nameKey } from '../spec/scenarios.js';
import type { Stack } from '../stack/chain.js';
import { digest, issueList, quote } from '../text.js';
import { want } from '../work/want.js';
import type { Aim, AimItem } from './aim.js';
import { applyEdits, type Edit } from './edit.js';
import { unweighed } from './pending.js';

function awaitsPerson(aim: Aim | undefined): aim is Aim {
  return aim !== undefined && aim.changes.length > 0 && !aim.accepted && !aim.refused;
}

function isTouched({ changes }: Aim, item: AimItem): boolean {
  return item.changed || item.claims.some((claim) => changes.some(({ name }) => nameKey(name) === nameKey(claim)));
}

function affectedBy(aim: Aim): number[] {
  return [...(aim.plan ?? []).flatMap((item) => (isTouched(aim, item) ? (item.trace ?? []) : [])), ...aim.retired];
}

/** The question that a change to the set of scenarios raises, if it concerns `issue`: the Feature, or a Trace that it would change. */
export function setChangeDoubt({ snapshot, epic, feature }: Stack, issue: number): Doubt | undefined {
  const aim = snapshot.ledger.items[feature.number]?.aim;
  if (!awaitsPerson(aim) || (issue !== feature.number && !affectedBy(aim).includes(issue))) return undefined;
  const changes = aim.changes.map(({ change, name }) => `${change} ${quote(name)}`).join(', ');
  const text = `After ${issueList(aim.after)}, the agent proposes to ${changes} in #${feature.number}${aim.why ? `, because ${quote(aim.why, 400)}` : ''}.`;
  return {
    is: 'doubt',
    issue,
    epic: epic.number,
    key: aim.id,
    text,
    options: ['Accept the change', 'Keep the scenarios as they are'],
    closed: true,
    shows: aim.changes.flatMap(({ gherkin }) => gherkin ?? []).join('\n\n'),
    resolve: (answer, choice) => [
      note(feature.number, {
        aim: choice === 0 ? { ...aim, accepted: true } : { ...aim, refused: 'a person kept the scenarios as they are' },
      }),
      keepAnswer(feature.number, epic.number, text, answer),
    ],
  };
}

function gherkinOf({ feature }: Stack, { changes }: Aim, claims: readonly string[]): string {
  const texts = [...changes.map(({ name, gherkin }) => ({ name, text: gherkin })), ...feature.scenarios];
  return claims.flatMap((claim) => texts.find(({ name }) => nameKey(name) === nameKey(claim))?.text ?? []).join('\n\n');
}

/** Makes the issues show an aim. New Traces come first, one at a time, since the plan needs their numbers. */
function carryOut(stack: Stack, aim: Aim): Step {
  const { snapshot, epic, feature } = stack;
  const issue = feature.number;
  const plan = (aim.refused ? [] : (aim.plan ?? [])).map((item) => {
    const key = digest([aim.id, item.claims]);
    const made = Object.entries(snapshot.ledger.items).find(([, other]) => other.made === key)?.[0];
    return { item, key, trace: item.trace ?? Number(made ?? 0), gherkin: gherkinOf(stack, aim, item.claims) };
  });
  const unmade = plan.find(({ trace }) => !trace);
  if (unmade) {
    const { item, key, gherkin } = unmade;
    return step(issue, `Opened a new Trace in #${issue}.`, {
      kind: 'openTrace',
      feature: issue,
      epic: epic.number,
      key,
      item,
      gherkin,
    });
  }
  const traces = plan.flatMap(({ item, trace, gherkin }): Effect[] => {
    if (!item.trace || (!isTouched(aim, item) && item.areas.length === 0)) return [];
    const label: Effect[] =
      item.labels.length > 0 ? [{ kind: 'label', issue: trace, add: item.labels, remove: [] }] : [];
    return [
      ...label,
      { kind: 'edit', issue: trace, edits: [{ of: 'claims', claims: item.claims, gherkin, areas: item.areas }] },
    ];
  });
  const lines = plan.map(({ item, trace }) => ({
    trace,
    claims: item.changed ? item.claims : undefined,
    label: item.summary && `Deepening — ${quote(item.summary)}`,
  }));
  const edits: Edit[] = [
    ...aim.changes.map(({ name, gherkin }): Edit => ({ of: 'scenario', name, gherkin })),
    { of: 'plan', plan: lines, retired: aim.retired },
  ];
  const retirements = aim.retired.map((trace): Effect => ({ kind: 'retire', issue: trace }));
  const changes: Effect[] = aim.plan && !aim.refused ? [...traces, { kind: 'edit', issue, edits }, ...retirements] : [];
  const audit: Effect = {
    kind: 'audit',
    issue,
    aim: { ...aim, plan: aim.plan && plan.map(({ item, trace }) => ({ ...item, trace })) },
  };
  const says = changes.length > 0 ? `Re-aimed the Trace Plan of #${issue}.` : `The Trace Plan of #${issue} holds.`;
  return step(issue, says, ...changes, audit, note(issue, { aim: undefined }));
}

/** Ticks the items of Traces that are verified and have joined. It needs no agent. */
function* tick({ snapshot, feature }: Stack): Generator<Step> {
  const unticked = new Set(feature.items.filter(({ ticked }) => !ticked).map(({ issue }) => issue));
  const due = feature.traces.filter(
    (trace) => unticked.has(trace.number) && trace.labels.includes('verified') && hasJoined(snapshot, trace),
  );
  const edits: Edit[] = [{ of: 'ticks', traces: due.map(({ number }) => number) }];
  if (due.length > 0 && applyEdits(feature.body, edits, feature.repository) !== feature.body) {
    yield step(feature.number, undefined, { kind: 'edit', issue: feature.number, edits });
  }
}

export interface Reaiming {
  moves: Move[];
  /** Why no Trace may start meanwhile. A question holds only the Traces that it concerns. */
  gate?: Wait;
}

/** Keeps a Feature's Trace Plan true to what its Traces have shown. */
export function reaim(stack: Stack): Reaiming {
  const { snapshot, epic, feature, tip } = stack;
  const issue = feature.number;
  const aim = snapshot.ledger.items[issue]?.aim;
  const covers = unweighed(snapshot, feature);
  const moves: Move[] = [...tick(stack)];
  const doubt = setChangeDoubt(stack, issue);
  if (doubt) return { moves: [...moves, doubt] };
  if (!aim && Object.keys(covers).length === 0) return { moves };
  const next = aim
    ? carryOut(stack, aim)
    : want(snapshot, { kind: 'reaim', issue, epic: epic.number, base: tip.oid, on: tip.name, covers });
  return { moves: [...moves, next], gate: waitFor('event', issue, 'no Trace starts until its plan is re-aimed') };
}
