import type { Config } from '../config/config.js';
import { NO_USAGE } from '../ledger/ledger.js';
import { count, dollars } from '../text.js';
import type { Errand } from '../work/errand.js';
import { isMetered, leastTokens } from './budget.js';
import { type Books, recordOf, type Work } from './size.js';

/** Why no request of the agent's could ever be sent, if that is so. `needs` is what an item's is known to reserve. */
export function whyBudgetTooSmall(config: Config, needs = NO_USAGE): { reason: string; fix: string } | undefined {
  const { autonomy, engine } = config;
  const tokens = Math.max(leastTokens(config), needs.tokens);
  const budget = autonomy.token_budget.action === 'warn' ? undefined : autonomy.token_budget;
  const short = (limits: Record<string, number | null | undefined>, least: number): string[] =>
    Object.entries(limits).flatMap(([key, limit]) => ((limit ?? Infinity) < least ? `\`${key}\`` : []));
  const ofTokens = short(
    {
      'autonomy.token_budget.daily': budget?.daily,
      'autonomy.token_budget.per_cycle': budget?.per_cycle,
      'engine.hold_tokens': engine.hold_tokens,
    },
    tokens,
  );
  const ofDollars = short(
    { 'autonomy.cost_ceiling_usd': autonomy.cost_ceiling_usd, 'engine.hold_usd': engine.hold_usd },
    Math.max(needs.usd, isMetered(config) ? Number.MIN_VALUE : 0),
  );
  if (ofTokens.length + ofDollars.length === 0) return undefined;
  const amount =
    ofTokens.length > 0 ? `at least ${count(tokens, 'token')}` : `about ${dollars(Math.max(0.01, needs.usd))}`;
  return {
    reason: `the budget is too small for one agent request, which needs ${amount}`,
    fix: `Raise ${[...ofTokens, ...ofDollars].join(' and ')} in \`.plate\`. One Trace usually takes some hundreds of thousands of tokens.`,
  };
}

export function whyTooSmallFor({ config, ledger }: Books, work: Work): ReturnType<typeof whyBudgetTooSmall> {
  return whyBudgetTooSmall(config, recordOf(ledger, work)?.needs);
}

/** Why an errand's own limit leaves no room for a request, as a clause. */
export function whyErrandIsSpent({ config, ledger }: Books, { key, maxTokens = Infinity }: Errand): string | undefined {
  const { tokens = 0, needs } = ledger.errands?.[key] ?? {};
  const least = Math.max(leastTokens(config), needs?.tokens ?? 0);
  if (tokens + least <= maxTokens) return undefined;
  if (tokens > 0) return 'it has used its tokens';
  return `its limit of ${count(maxTokens, 'token')} is too small for one agent request, which needs at least ${count(least, 'token')}`;
}
