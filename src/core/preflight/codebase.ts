import { sharedArea } from '../spec/areas.js';
import type { Epic, Feature, Trace } from '../spec/tree.js';
import { quote } from '../text.js';
import { type Finding, notDropped, stillOpen } from './finding.js';

function authors(epic: Epic): (Feature | Trace)[] {
  return stillOpen(epic.features).flatMap((feature) => [feature, ...stillOpen(feature.traces)]);
}

/** The paths that an Epic's open issues take to exist, and that no issue among `epics` is to create. */
export function expectedPaths(epic: Epic, epics: readonly Epic[]): string[] {
  const features = notDropped(epics.flatMap((one) => one.features));
  const created = features
    .flatMap((feature) => [feature, ...notDropped(feature.traces)])
    .flatMap(({ named }) => named.created);
  const ends = new Set(created.flatMap(endsOf));
  const named = new Set(authors(epic).flatMap((issue) => issue.named.existing));
  return [...named].filter((path) => !ends.has(path) && sharedArea([path], created) === undefined);
}

/** People name a file from wherever they are thinking: `cart/total.js` for `src/cart/total.js`. */
function endsOf(path: string): string[] {
  return path.split('/').map((_, index, segments) => segments.slice(index).join('/'));
}

/** Those of `paths` that are not in a tree, given as all its files and folders. A module may go without its extension. */
export function absentFrom(tree: readonly string[], paths: readonly string[]): string[] {
  const absent = new Set(paths);
  for (const entry of tree) {
    for (const end of endsOf(entry)) {
      absent.delete(end);
      absent.delete(end.replace(/\.\w+$/, ''));
    }
  }
  return [...absent];
}

/** The same for a listing from GitHub. What is inside a submodule or link, or a tree too large to list, may exist. */
export function absentIn(tree: { paths: string[]; opaque: string[] } | undefined, paths: readonly string[]): string[] {
  if (!tree) return [];
  return absentFrom(tree.paths, paths).filter((path) => !tree.opaque.some((one) => path.startsWith(`${one}/`)));
}

/** A Trace that names no areas may be about to create any path of its Feature's. */
export function mayBeCreated(issue: Feature | Trace): boolean {
  return 'traces' in issue && stillOpen(issue.traces).some(({ areas }) => areas.length === 0);
}

export function absentPaths(epic: Epic): { issue: Feature | Trace; path: string }[] {
  const absent = new Set(epic.absent);
  return authors(epic).flatMap((issue) =>
    issue.named.existing.filter((path) => absent.has(path)).map((path) => ({ issue, path })),
  );
}

export function mismatches(epic: Epic): Finding[] {
  return absentPaths(epic)
    .filter(({ issue }) => !mayBeCreated(issue))
    .map(({ issue: { number }, path }) => ({
      kind: 'codebase-mismatch',
      issues: [number],
      message: `#${number} names ${quote(path)}, which is not on the target branch and which no Trace is to create.`,
    }));
}
