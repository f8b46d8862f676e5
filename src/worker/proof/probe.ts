import { type Problem, problem } from '../../core/proof/evidence.js';
import type { Change, Files } from '../../core/proof/files.js';
import { isGreen } from '../../core/proof/run.js';
import type { Declared } from '../../core/proof/source/declared.js';
import { firedIn, type Wire, wired } from '../../core/proof/tripwires.js';
import { HIDES_FAILURES } from '../../core/proof/verdict.js';
import type { Watch } from '../../core/proof/watched.js';
import { nameOf } from '../../core/proof/weakened.js';
import { quote } from '../../core/text.js';
import type { Runner } from './runner.js';

const MOST_RERUNS = 12;

interface Tripped {
  fired: Set<Wire>;
  /** A wire fired, and its suite still exited with 0. */
  hidden: boolean;
  green: boolean;
}

async function trip(runner: Runner, files: Files, wires: readonly Wire[]): Promise<Tripped> {
  const run = await runner.run(wired(files, wires));
  return {
    fired: new Set(run.suites.flatMap((suite) => firedIn(suite, wires))),
    hidden: run.suites.some((suite) => suite.ok && firedIn(suite, wires).length > 0),
    green: isGreen(run),
  };
}

/** Old tests that start on the base and not in the result. Counted, since a runner may stop at whichever fails first. */
async function unreached(runner: Runner, change: Change, watches: readonly Watch[]): Promise<Problem[]> {
  const side = (name: keyof Watch): Wire[] => watches.map((watch) => watch[name]);
  const now = await trip(runner, change.after, side('now'));
  // A linter or compiler may refuse the wires, which then show nothing.
  if (now.fired.size === watches.length || (now.fired.size === 0 && !now.green)) return [];
  const old = await trip(runner, change.before, side('old'));
  if (old.fired.size <= now.fired.size) return [];
  const lost = watches.filter((watch) => old.fired.has(watch.old) && !now.fired.has(watch.now));
  return lost.map(({ now: { test, copy } }) =>
    problem(
      'narrowed',
      copy
        ? `The test command would no longer find a new test file beside ${quote(test.file)}. Undo that.`
        : `The test ${nameOf(test)} ran before and no longer runs. Restore it.`,
    ),
  );
}

export interface Probe {
  started: Set<Declared>;
  /** The suite passed with a failure planted in each of these. */
  idle: Set<Declared>;
  problems: Problem[];
}

/** Plants failures to learn which tests really run. One run does it, unless some wire stays silent. */
export async function probe(
  runner: Runner,
  change: Change,
  claimed: readonly Declared[],
  watches: readonly Watch[] = [],
): Promise<Probe> {
  const found: Probe = { started: new Set(), idle: new Set(), problems: [] };
  const watched = watches.map(({ now }) => now);
  // Of two wires in one test, only the first would fire.
  let waiting = claimed
    .filter(({ entry }) => entry)
    .map((test): Wire => watched.find((wire) => wire.test === test && !wire.copy) ?? { test });
  if (waiting.length + watched.length === 0) return found;

  const first = await trip(runner, change.after, [...new Set([...waiting, ...watched])]);
  if (first.hidden) found.problems.push(HIDES_FAILURES);
  if (watched.some((wire) => !first.fired.has(wire)))
    found.problems.push(...(await unreached(runner, change, watches)));
  // A runner may stop at the first failure, so the silent wires are tried again by themselves.
  for (let last = first, reruns = 0; ; reruns++) {
    const { fired, green } = last;
    for (const { test } of waiting.filter((wire) => fired.has(wire))) found.started.add(test);
    waiting = waiting.filter((wire) => !fired.has(wire));
    if (green) for (const { test } of waiting) found.idle.add(test);
    if (waiting.length === 0 || fired.size === 0 || reruns === MOST_RERUNS) return found;
    last = await trip(runner, change.after, waiting);
  }
}
