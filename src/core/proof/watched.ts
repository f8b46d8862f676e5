import type { Lineage } from './lineage.js';
import { plain } from './source/tokens.js';
import { canCopy, type Wire } from './tripwires.js';

const MOST_TESTS = 300;
const MOST_FOLDERS = 20;

/** The same wire, in an old test and in what became of it. */
export interface Watch {
  old: Wire;
  now: Wire;
}

const firstOfEach = (watches: Watch[], keyOf: (watch: Watch) => string): Watch[] => [
  ...new Map(watches.toReversed().map((watch) => [keyOf(watch), watch])).values(),
];

/**
 * The old tests that may have stopped running unseen.
 * Under a `silent` runner, those whose surroundings changed; after a change to the harness, a new file in each folder too.
 */
export function watchesFor(lineage: Lineage, silent: boolean, harnessChanged: boolean): Watch[] {
  const around = (sources: Lineage['old']): Map<string, string> =>
    new Map(sources.map(({ file, rest }) => [file, plain(rest).join()]));
  const [was, is] = [around(lineage.old), around(lineage.now)];
  const all = [...lineage.heirs]
    .filter(([old, now]) => old.entry && now.entry && now.marks.length === 0)
    .map(([old, now]) => ({ old: { test: old }, now: { test: now } }));
  const disturbed = ({ old: { test: old }, now: { test: now } }: Watch): boolean =>
    old.file !== now.file || old.path.join() !== now.path.join() || was.get(old.file) !== is.get(now.file);
  const tests = silent ? all.filter((watch) => harnessChanged || disturbed(watch)) : [];
  const copies = firstOfEach(
    all.filter(({ now }) => harnessChanged && canCopy(now.test)),
    ({ now }) => now.test.file.replace(/[^/]*$/, ''),
  );
  return [
    ...[...new Set([...firstOfEach(tests, ({ now }) => now.test.file), ...tests])].slice(0, MOST_TESTS),
    ...copies
      .slice(0, MOST_FOLDERS)
      .map(({ old, now }) => ({ old: { ...old, copy: true }, now: { ...now, copy: true } })),
  ];
}
