import type { Link } from '../spec/issue.js';
import { type Epic, type Feature, linkTo, unitsOf } from '../spec/tree.js';
import { needsOf, skeletonOf } from './order.js';

/** What must be complete before a Feature starts: its own blockers, its Epic's, and its Traces' outside the Feature. */
export function blockersOf(epic: Epic, feature: Feature): Link[] {
  const inside = new Set([epic, feature, ...feature.traces].map(({ number }) => number));
  const traces = feature.traces.filter(({ state }) => state === 'open');
  const builtOn = new Set(traces.flatMap((trace) => trace.buildsOn));
  const links = [
    ...[epic, feature, ...traces].flatMap((issue) => issue.blockers),
    ...unitsOf(epic)
      .filter(({ number }) => builtOn.has(number))
      .map(linkTo),
  ];
  const unresolved = links.filter(({ number, state }) => state !== 'done' && !inside.has(number ?? 0));
  return [...new Map(unresolved.map((link) => [link.name, link])).values()];
}

function findCycles(edges: ReadonlyMap<number, readonly number[]>): number[][] {
  const cycles: number[][] = [];
  const finished = new Set<number>();
  const visit = (node: number, path: number[]): void => {
    if (path.includes(node)) cycles.push(path.slice(path.indexOf(node)));
    else if (!finished.has(node)) {
      for (const next of new Set(edges.get(node))) visit(next, [...path, node]);
      finished.add(node);
    }
  };
  for (const node of edges.keys()) visit(node, []);
  return cycles;
}

/** Each cycle among an Epic's open Features, or among one Feature's open Traces, as its path. */
export function cyclesOf(epic: Epic): number[][] {
  const features = epic.features.filter(({ state }) => state === 'open');
  const owner = new Map(
    features.flatMap((feature) => [feature, ...feature.traces].map(({ number }) => [number, feature.number])),
  );
  const edges = new Map<number, number[]>();
  for (const feature of features) {
    edges.set(
      feature.number,
      blockersOf(epic, feature).flatMap(({ number }) => owner.get(number ?? 0) ?? []),
    );
    const skeleton = skeletonOf(feature);
    const open = feature.traces.filter(({ state }) => state === 'open');
    for (const trace of open) {
      const needs = trace === skeleton ? needsOf(trace) : [...needsOf(trace), skeleton?.number];
      edges.set(
        trace.number,
        open.map(({ number }) => number).filter((number) => needs.includes(number)),
      );
    }
  }
  return findCycles(edges);
}
