import { cp, lstat, realpath } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import type { Blocked } from '../core/ledger/item.js';
import type { End, State } from '../core/passes/passes.js';
import { readOutput } from '../core/proof/output.js';
import { causeOf, failureOutput } from '../core/proof/run.js';
import { protectedAmong } from '../core/risk/protected.js';
import { digest } from '../core/text.js';
import { type Clone, dependencyFolders, recordClone } from '../git/clone.js';
import { readInstructions } from '../git/instructions.js';
import { Recorder } from '../git/recorder.js';
import { goalBrief } from '../report/brief.js';
import { runPasses } from './passes.js';
import type { Exit } from './process.js';
import { type Outcome, runAgentShift, type Shift } from './shift.js';
import { weakeningIn } from './weakening.js';
import type { Workshop } from './workshop.js';

export interface Goal {
  goal: string;
  /** The shell command that succeeds once it is met. */
  until: string;
  clone: Clone;
  /** Where the change is written, whether or not it is applied. */
  patch: string;
}

export interface Progress {
  end?: End;
  /** Whether `until` succeeds on the changed tree. */
  met: boolean;
  blocked?: Blocked;
  changed: string[];
  /** Why the change is not in the working tree, if it is not. */
  withheld?: string;
  /** A goal may rightly change its tests, so these fail nothing. */
  warnings: string[];
}

function failureOf(test: string, { code, output }: Exit): State['failure'] {
  const run = { suites: [{ suite: { test }, ok: false, output, tests: readOutput(output) }] };
  return code === 0 ? undefined : { text: failureOutput(run), cause: digest(causeOf(run)) };
}

/** A checkout that is ready to run: by the setup command or, with none, by a copy of what the clone has installed. */
async function prepare(shop: Workshop, clone: Clone, source: string, commit: string): Promise<[string, Exit?]> {
  const checkout = await shop.checkOut(source, commit);
  for (const folder of shop.engine.setup ? [] : await dependencyFolders(clone)) {
    const to = resolve(checkout, folder);
    // The tree is the agent's, and a link in it could lead this copy out of the checkout.
    const direct = (await realpath(dirname(to)).catch(() => '')) === dirname(to);
    if (direct && !(await lstat(to).catch(() => false)))
      await cp(join(clone.root, folder), to, { recursive: true, verbatimSymlinks: true });
  }
  return [checkout, await shop.setUp(checkout)];
}

/** Works towards a goal in a copy of someone's working tree, so that the agent never sees their `.git` or ignored files. */
export async function iterate(shift: Shift, { goal, until, clone, patch }: Goal): Promise<Outcome & Progress> {
  const progress: Progress = { met: false, changed: [], warnings: [] };
  const outcome = await runAgentShift(shift, async (shop, session) => {
    const { protected_paths: added, max_passes: most } = shift.engine;
    const theirs = await recordClone(clone, join(shop.scratch, 'clone'));
    await theirs.ignoreNewFiles((paths) => protectedAmong(paths, added));
    const base = await theirs.commit(await theirs.capture(), []);
    const [checkout] = await prepare(shop, clone, theirs.folder, base);
    const ours = await Recorder.open(theirs.folder, join(shop.scratch, 'recorder'), checkout, base);
    await ours.ignoreNewFiles();

    const inspect = async (): Promise<State> => {
      const tree = await ours.capture();
      const [fresh, setup] = await prepare(shop, clone, ours.folder, await ours.commit(tree));
      const exit = setup && setup.code !== 0 ? setup : await shop.run(fresh, until);
      await shop.sweep(checkout);
      return { tree, failure: failureOf(until, exit) };
    };
    try {
      const brief = goalBrief(goal, await readInstructions(theirs.folder, base), until);
      const { end, state, message } = await runPasses(session, {
        checkout,
        brief,
        start: await inspect(),
        most,
        inspect,
      });
      Object.assign(progress, { end, met: !state.failure, blocked: message.blocked });
    } finally {
      const tree = await ours.capture();
      progress.changed = await ours.changed(tree);
      if (progress.changed.length > 0) {
        await ours.writePatch(tree, patch);
        if (protectedAmong(progress.changed, added).length > 0) progress.withheld = 'it touches protected paths';
        else if (shop.secrets.addedBy(await ours.patch(tree))) progress.withheld = "it holds a secret's value";
        else if (!(await theirs.apply(patch))) progress.withheld = 'the same files changed meanwhile';
        const warnings = await weakeningIn(ours.folder, shop.scratch, [base, await ours.commit(tree)], until);
        progress.warnings = shop.secrets.maskAll(warnings);
      }
    }
  });
  return { ...outcome, ...progress };
}
