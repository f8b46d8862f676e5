import { remembered } from '../remember.js';
import type { Epic } from '../spec/tree.js';
import { blocksOf, featuresBehind } from './blockers.js';
import { needsOf, skeletonOf } from './order.js';

/** That one Feature waits for another, or one Trace for its sibling. */
export interface Edge {
  from: number;
  to: number;
  /** The link that makes it so, which may join their parents or children. None where `to` is the Skeleton. */
  by?: [waits: number, on: number];
}

const edgesOf = remembered((epics: readonly Epic[]): Map<number, Edge[]> => {
  const behind = featuresBehind(epics);
  const edges = new Map<number, Edge[]>();
  for (const epic of epics.filter(({ state }) => state === 'open')) {
    for (const feature of epic.features.filter(({ state }) => state === 'open')) {
      const outward = blocksOf(epic, feature).flatMap(({ from, link: { number = 0 } }) =>
        [...(behind.get(number) ?? [])].map((to): Edge => ({ from: feature.number, to, by: [from, number] })),
      );
      edges.set(feature.number, outward);
      const open = feature.traces.filter(({ state }) => state === 'open');
      const siblings = new Set(open.map(({ number }) => number));
      const skeleton = skeletonOf(feature)?.number ?? 0;
      for (const trace of open) {
        const from = trace.number;
        const needs = needsOf(trace).map((to): Edge => ({ from, to, by: [from, to] }));
        const all = from === skeleton ? needs : [...needs, { from, to: skeleton }];
        edges.set(
          from,
          all.filter(({ to }) => siblings.has(to)),
        );
      }
    }
  }
  return edges;
});

/** The shortest way from an issue back to itself, avoiding those `taken`. */
function loopFrom(start: number, edges: ReadonlyMap<number, Edge[]>, taken: ReadonlySet<number>): Edge[] | undefined {
  const reached = new Map<number, Edge[]>([[start, []]]);
  for (const [node, path] of reached) {
    for (const edge of edges.get(node) ?? []) {
      if (edge.to === start) return [...path, edge];
      if (!reached.has(edge.to) && !taken.has(edge.to)) reached.set(edge.to, [...path, edge]);
    }
  }
  return undefined;
}

function findLoops(epic: Epic, epics: readonly Epic[]): Edge[][] {
  const edges = edgesOf(epics.includes(epic) ? epics : [...epics, epic]);
  const taken = new Set<number>();
  return epic.features
    .flatMap((feature) => [feature, ...feature.traces])
    .flatMap(({ number }) => {
      const loop = taken.has(number) ? undefined : loopFrom(number, edges, taken);
      for (const { from } of loop ?? []) taken.add(from);
      return loop ? [loop] : [];
    });
}

const loopsAmong = remembered((epics: readonly Epic[]) => remembered((epic: Epic) => findLoops(epic, epics)));

/** Cycles through an Epic's Features or Traces, which may lead through the other `epics`. No issue is in two. */
export function loopsOf(epic: Epic, epics: readonly Epic[]): Edge[][] {
  return loopsAmong(epics)(epic);
}

/** Each cycle as its path. */
export function cyclesOf(epic: Epic, epics: readonly Epic[]): number[][] {
  return loopsOf(epic, epics).map((loop) => loop.map(({ from }) => from));
}
