import type { FiledFinding } from '../core/procedures/findings.js';
import type { Outcome } from '../core/procedures/outcome.js';
import type { Risk, Tolerance } from '../core/risk/levels.js';
import type { Answer, Errand, Unanswered } from '../core/work/errand.js';
import type { Inspection } from './inspection.js';

export interface Context extends Inspection {
  tolerance: Tolerance;
  /** The procedure's id, and the step's number from 1. */
  procedure: { id: string; step: number };
  /** The `memo` of this step's last run. */
  memo?: string;
  /** The issues that findings have become, open or closed, oldest first. */
  filed: () => Promise<FiledFinding[]>;
  /** Whether what the step returns will be carried out. If not, it is only reported, and no agent should be asked. */
  applies: boolean;
  /**
   * Asks the agent. It gives undefined until the errand has ended; the runner then sets the outcome aside, starts the
   * work, and runs the step again later. `key` need only be unique within the step, and the same each time.
   * With no agent, or no budget for it, it gives `Unanswered` at once.
   */
  ask: (errand: Omit<Errand, 'procedure' | 'maxTokens'>) => Answer | Unanswered | undefined;
}

/** What a procedure's step may call. A tool reads and returns; it never writes. */
export interface Tool<Args = never> {
  name: string;
  /** PLATE's other names for it, as a `tool` or an `action`. */
  aliases?: string[];
  description: string;
  /** Of what it writes. A procedure's file cannot understate it. */
  risk: Risk | ((args: Args) => Risk);
  /** Whether the matrix's `audits` column governs it, and throttling makes it a dry run. */
  audit?: boolean;
  /** It can do nothing without the agent, so its run waits for an agent and the budget. */
  needsAgent?: boolean;
  /** A JSON Schema for its arguments, with their defaults. */
  args: object;
  run: (context: Context, args: Args) => Promise<Outcome>;
}
