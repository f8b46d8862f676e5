import { highest, type Risk, type Tolerance } from '../risk/levels.js';
import { allows, MATRIX, whyAbove } from '../risk/matrix.js';

/** A step, with what its tool says of itself. */
export interface Rated {
  risk: Risk;
  audit: boolean;
  /** Its `apply_if_risk_ok`. */
  applies: boolean;
}

export interface Permission {
  /** The higher of what the file declares and what its tools may write. */
  risk: Risk;
  /** Why it does not run at all, as a clause. */
  refused?: string;
  /** For each step: why it is only reported, if it is. */
  dry: (string | undefined)[];
}

/** What the matrix lets a procedure do. One that audits still runs where audits are dry runs, and then writes nothing. */
export function permit(declared: Risk, steps: readonly Rated[], tolerance: Tolerance, throttled: boolean): Permission {
  const risk = highest([declared, ...steps.filter(({ applies }) => applies).map((one) => one.risk)]);
  const dryAudits = MATRIX[tolerance].audits === 'dry-run';
  const above = whyAbove(tolerance, 'procedures', risk);
  const reports = dryAudits && allows('medium', 'procedures', risk) && steps.some(({ audit }) => audit);
  const dry = steps.map(({ audit, applies }) => {
    if (audit && dryAudits) return `audits only report at the tolerance of \`${tolerance}\``;
    if (audit && throttled) return 'audits only report while the budget is throttled';
    return above ?? (applies ? undefined : '`apply_if_risk_ok` is `false`');
  });
  return { risk, refused: reports ? undefined : above, dry };
}
