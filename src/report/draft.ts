import type { PlanView } from '../core/control/plan-view.js';
import { planForTerminal } from './plan.js';

/** How a request for a draft ended. One that is `waiting` stays in the ledger, and any later run takes it up. */
export interface Drafted {
  state: 'drafted' | 'failed' | 'waiting' | 'dry-run';
  epic?: number;
  url?: string;
  plan?: PlanView;
  /** Why it failed, as a clause. */
  reason?: string;
  /** What holds it up, or in a dry run would. */
  waits: string[];
}

export function draftLines({ state, epic, url, plan, reason, waits }: Drafted): string[] {
  if (state === 'failed') return [`The draft was given up: ${reason ?? ''}.`];
  if (state === 'dry-run') return ['Would have the agent draft an Epic. Nothing was spent or written.', ...waits];
  if (state === 'waiting')
    return [...waits, 'The draft is not finished. The same command takes it up, and so does any run of the engine.'];
  return [
    ...(plan ? [...planForTerminal(plan).split('\n'), ''] : []),
    `Drafted Epic #${String(epic)}: ${url ?? ''}`,
    `Read it, then run \`plate go ${String(epic)}\` or comment \`/plate go\` to have it built.`,
  ];
}
