import type { Setup } from '../../../core/setup/setup.js';
import { type Job, mappingOf, scalarOf } from '../../../core/setup/workflow.js';
import { quote } from '../../../core/text.js';
import type { Verdict } from './verdict.js';

const MERGING_ACTION = /auto-?merge|merge-(pull-request|me|pr)\b/i;
const MERGING_SCRIPT =
  /\bgh\s+pr\s+merge\b(?!.*--disable-auto)|enablePullRequestAutoMerge|\bmergePullRequest\b|\bpulls\.merge\b|\/pulls\/\S+\/merge\b/;
/** A job for one dependency bot's pull requests never meets ours. */
const FOR_A_BOT =
  /==\s*'(dependabot|renovate)[^']*'|'(dependabot|renovate)[^']*'\s*==|(?<!!)startsWith\([^()]*'(dependabot|renovate)/i;

function merges({ fields, steps }: Job): boolean {
  return [fields, ...steps].some(({ uses, run, with: given, if: condition }) => {
    const script = scalarOf(run ?? mappingOf(given).script).replace(/^[ \t]*(#|\/\/).*/gm, '');
    const guarded = [fields.if, condition].some((text) => FOR_A_BOT.test(scalarOf(text)));
    return !guarded && (MERGING_ACTION.test(scalarOf(uses)) || MERGING_SCRIPT.test(script));
  });
}

/** Another workflow that merges pull requests knows nothing of the tolerance, protected paths or a pause. */
export function* checkRivals({ workflows }: Setup): Generator<Verdict> {
  for (const { path, jobs } of workflows)
    if (jobs.some(merges))
      yield {
        kind: 'rival-auto-merge',
        message: `${quote(path)} merges pull requests by itself, past the engine's guards.`,
        fix: 'Delete it, since the engine merges pull requests labelled `auto-merge`, or confine it to one bot with an `if`.',
      };
}
