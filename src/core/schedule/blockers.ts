import { remembered } from '../remember.js';
import type { Link } from '../spec/issue.js';
import { type Epic, type Feature, linkTo, outsideBlockers, unitsOf } from '../spec/tree.js';

/** A blocker, and the Epic, Feature or Trace whose link it is. */
export interface Block {
  from: number;
  link: Link;
}

/** The numbers that stand for the whole of a root. */
export function rootNumbers({ number, lone }: Epic): number[] {
  return lone?.epic ? [number, lone.epic.number] : [number];
}

const blocks = (from: number, links: readonly Link[]): Block[] => links.map((link) => ({ from, link }));

/** The open Traces that name anything to wait for. */
const linkedIn = remembered(({ traces }: Feature) =>
  traces.filter(({ state, blockers, buildsOn }) => state === 'open' && blockers.length + buildsOn.length > 0),
);
const byNumber = remembered((epic: Epic) => new Map(unitsOf(epic).map((unit) => [unit.number, unit])));

/** Every unresolved link that leaves a Feature: its own, its Epic's, and its open Traces'. */
export function blocksOf(epic: Epic, feature: Feature): Block[] {
  return [
    ...blocks(epic.lone?.epic?.number ?? epic.number, outsideBlockers(epic)),
    ...blocks(feature.number, feature.blockers),
    ...linkedIn(feature).flatMap(({ number, blockers, buildsOn }) => {
      const builtOn = buildsOn
        .filter((other) => other !== feature.number)
        .flatMap((other) => byNumber(epic).get(other) ?? []);
      return blocks(number, [...blockers, ...builtOn.map(linkTo)]);
    }),
  ].filter(({ link }) => link.state !== 'done' && !feature.traces.some(({ number }) => number === link.number));
}

/** What must be complete before a Feature starts. */
export function blockersOf(epic: Epic, feature: Feature): Link[] {
  return [...new Map(blocksOf(epic, feature).map(({ link }) => [link.name, link])).values()];
}

/** The open Features that each issue stands for: a Trace for its Feature, and an Epic for all of its own. */
export function featuresBehind(epics: readonly Epic[]): Map<number, Set<number>> {
  const behind = new Map<number, Set<number>>();
  for (const epic of epics.filter(({ state }) => state === 'open')) {
    for (const feature of epic.features.filter(({ state }) => state === 'open')) {
      const parts = [feature, ...feature.traces].filter(({ state }) => state === 'open');
      for (const number of [...rootNumbers(epic), ...parts.map((part) => part.number)])
        behind.set(number, (behind.get(number) ?? new Set<number>()).add(feature.number));
    }
  }
  return behind;
}
