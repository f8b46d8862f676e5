import { exceeds, type Risk, type Tolerance } from './levels.js';

/** What one tolerance allows unattended. `off` in a risk column means nothing at all. */
export interface Allowance {
  /** The highest risk of a pull request that merges. */
  merging: Tolerance;
  /** What is done about feedback on open pull requests. `repairs` includes suggestions, and resolves threads. */
  babysitting: 'none' | 'suggestions' | 'repairs';
  /** Whether an audit's findings become issues. */
  audits: 'none' | 'dry-run' | 'apply';
  /** `asked` drafts only on request; `stubs` also opens `need:refinement` stubs from Goals and the audit. */
  planning: 'none' | 'asked' | 'stubs';
  /** The highest risk of a procedure, or of one of its steps, that may write. */
  procedures: Tolerance;
  /** The highest risk of an action that is handed to an agent without being asked for. */
  delegation: Tolerance;
}

/** The risk matrix. Every decision that depends on the tolerance reads it. */
export const MATRIX: Record<Tolerance, Allowance> = {
  off: { merging: 'off', babysitting: 'none', audits: 'none', planning: 'none', procedures: 'off', delegation: 'off' },
  low: {
    merging: 'low',
    babysitting: 'suggestions',
    audits: 'dry-run',
    planning: 'asked',
    procedures: 'low',
    delegation: 'low',
  },
  medium: {
    merging: 'medium',
    babysitting: 'repairs',
    audits: 'apply',
    planning: 'asked',
    procedures: 'medium',
    delegation: 'medium',
  },
  high: {
    merging: 'high',
    babysitting: 'repairs',
    audits: 'apply',
    planning: 'stubs',
    procedures: 'high',
    delegation: 'high',
  },
};

export function allows(tolerance: Tolerance, what: 'merging' | 'procedures' | 'delegation', risk: Risk): boolean {
  return !exceeds(risk, MATRIX[tolerance][what]);
}

/** Why a risk is not allowed, as a clause, if it is not. */
export function whyAbove(...[tolerance, what, risk]: Parameters<typeof allows>): string | undefined {
  return allows(tolerance, what, risk) ? undefined : `its risk is \`${risk}\`, above the tolerance of \`${tolerance}\``;
}

export function allowsMerges(tolerance: Tolerance): boolean {
  return MATRIX[tolerance].merging !== 'off';
}

/** Whether an agent may be given anything at all. An approved plan was asked for, so its own risk is no bar to building it. */
export function allowsWork(tolerance: Tolerance): boolean {
  return MATRIX[tolerance].delegation !== 'off';
}
