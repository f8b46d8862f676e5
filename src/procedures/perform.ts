import type { Wait, Want } from '../core/effects.js';
import { explain, Failure } from '../core/failure.js';
import { askInRun } from '../core/procedures/asking.js';
import type { Procedure } from '../core/procedures/catalog.js';
import type { Outcome } from '../core/procedures/outcome.js';
import { type CurrentRun, recordOf } from '../core/procedures/record.js';
import { toleranceOf } from '../core/procedures/schedule.js';
import { digest, quote } from '../core/text.js';
import type { Inspection } from './inspection.js';
import type { Call } from './prepare.js';
import type { Context } from './tool.js';

export interface Performed {
  outcome: Outcome;
  dry?: string;
  /** What the step's memo is kept under. It changes with the step. */
  name: string;
}

/** An error as a clause. One that we did not expect may hold anyone's text. */
export function causeOf(error: unknown): string {
  return error instanceof Failure ? explain(error).replace(/\.$/, '') : quote(explain(error), 300);
}

/** Runs the steps in order, and writes nothing. If one needs the agent, it gives what is wanted in place of any outcome. */
export async function perform(
  lent: Inspection & Pick<Context, 'filed'>,
  procedure: Procedure,
  run: CurrentRun,
  calls: readonly Call[],
): Promise<{ steps: Performed[] } | { pending: (Want | Wait)[] }> {
  const { snapshot } = lent;
  const { id } = procedure;
  const steps: Performed[] = [];
  for (const [index, { tool, args, dry }] of calls.entries()) {
    const step = index + 1;
    const name = digest([tool.name, args]).slice(0, 6);
    const pending: (Want | Wait)[] = [];
    const ask: Context['ask'] = (errand) => {
      if (dry) return { is: 'unanswered', reason: 'this is a dry run', usage: { tokens: 0, usd: 0 } };
      const progress = askInRun(
        snapshot,
        procedure,
        run,
        { ...errand, key: `${step}/${errand.key}` },
        tool.needsAgent ?? false,
      );
      if (progress.is === 'answer') return progress.answer;
      if (progress.is === 'unanswered') return progress;
      pending.push(progress);
      return undefined;
    };
    const memo = recordOf(snapshot.ledger, id).memos?.[name];
    const context = {
      ...lent,
      procedure: { id, step },
      tolerance: toleranceOf(snapshot, id),
      applies: !dry,
      memo,
      ask,
    };
    try {
      steps.push({ outcome: await tool.run(context, args), dry, name });
    } catch (error) {
      const kind = error instanceof Failure ? error.kind : 'unavailable';
      throw new Failure(kind, `step ${step} (\`${tool.name}\`) stopped: ${causeOf(error)}.`);
    }
    // Errands that share a cap go one at a time, so that each can have all that is left.
    if (pending.length > 0)
      return { pending: procedure.max_tokens_per_run === undefined ? pending : pending.slice(0, 1) };
  }
  return { steps };
}
