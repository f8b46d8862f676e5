export const TOLERANCES = ['off', 'low', 'medium', 'high'] as const;
export type Tolerance = (typeof TOLERANCES)[number];

export const RISKS = ['low', 'medium', 'high', 'critical'] as const;
export type Risk = (typeof RISKS)[number];

const RANKS: Record<Tolerance | Risk, number> = { off: 0, low: 1, medium: 2, high: 3, critical: 4 };

export function exceeds(level: Tolerance | Risk, limit: Tolerance | Risk): boolean {
  return RANKS[level] > RANKS[limit];
}

export function highest(risks: readonly Risk[]): Risk {
  return risks.reduce((worst, risk) => (exceeds(risk, worst) ? risk : worst), 'low');
}

/** The risks that lower-cased labels declare. One that we cannot read counts as critical. */
export function declaredRisks(labels: readonly string[]): Risk[] {
  return labels
    .flatMap((label) => /^risk\s*:\s*(.*)$/.exec(label)?.[1] ?? [])
    .map((word) => RISKS.find((risk) => risk === word) ?? 'critical');
}

/** The label, if any, that reserves something for a person at every tolerance. */
export function reviewLabel(labels: readonly string[]): string | undefined {
  return labels.find((label) => /^need\s*:\s*(human|security)-review$/.test(label));
}
