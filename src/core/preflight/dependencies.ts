import { blocksOf, rootNumbers } from '../schedule/blockers.js';
import { type Edge, loopsOf } from '../schedule/cycles.js';
import { type Epic, unitsOf } from '../spec/tree.js';
import { list } from '../text.js';
import { type Finding, stillOpen } from './finding.js';

/** Blockers that the Epic's own work will not clear. A tracked Epic may yet, and the message says so. */
export function* unresolved(epic: Epic, epics: readonly Epic[]): Generator<Finding> {
  const building = (root: Epic): number[] =>
    stillOpen(unitsOf({ ...root, features: stillOpen(root.features) })).map(({ number }) => number);
  const inside = new Set([...rootNumbers(epic), ...building(epic)]);
  const elsewhere = new Map(stillOpen(epics).flatMap((root) => building(root).map((unit) => [unit, root.number])));
  for (const feature of stillOpen(epic.features)) {
    const outside = blocksOf(epic, feature).filter(({ link }) => !inside.has(link.number ?? 0));
    for (const blocks of Map.groupBy(outside, ({ link }) => link.name).values()) {
      const { name, number, state } = blocks[0]?.link ?? { name: '' };
      const traces = feature.traces.filter((trace) => blocks.some(({ from }) => from === trace.number));
      const root = elsewhere.get(number ?? 0);
      const open = root
        ? `is still to be built, in the plan of #${root}`
        : 'is not complete and which this plan will not build';
      yield {
        kind: 'unresolved-dependency',
        issues: [...traces.map((trace) => trace.number), feature.number, ...(number ? [number] : [])],
        message: `#${feature.number} is blocked by ${name}, which ${state === 'dropped' ? 'was closed without being completed' : open}.`,
      };
    }
  }
}

/** Says where to find a link that the path does not show. */
function causeOf({ from, to, by }: Edge): string | undefined {
  if (!by) return `#${to} is the Skeleton`;
  return by[0] === from && by[1] === to ? undefined : `#${by[0]} waits for #${by[1]}`;
}

export function cycles(epic: Epic, epics: readonly Epic[]): Finding[] {
  return loopsOf(epic, epics).map((loop) => {
    const issues = loop.map(({ from }) => from);
    const path = [...issues, ...issues.slice(0, 1)].map((number) => `#${number}`).join(' → ');
    const causes = list(loop.flatMap((edge) => causeOf(edge) ?? []));
    const message = `These wait for each other: ${path}${causes && `, because ${causes}`}.`;
    return { kind: 'circular-dependency', issues, message };
  });
}
