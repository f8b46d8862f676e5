import type { Procedure } from '../core/procedures/catalog.js';
import { permit } from '../core/procedures/permission.js';
import type { SetupFiles } from '../core/setup/setup.js';
import { bind, ratingsOf } from '../procedures/prepare.js';
import type { Preview } from '../report/init.js';

/** What the working tree's settings will start. GitHub cannot be asked, since it does not have them yet. */
export function previewOf({ config: { autonomy, engine }, catalog }: SetupFiles): Preview {
  const tolerance = autonomy.enabled ? (autonomy.risk_tolerance ?? 'off') : 'off';
  const scheduled = (procedure: Procedure): Preview['procedures'] => {
    const { id, cadence, enabled, risk_level: risk } = procedure;
    const calls = bind(procedure);
    if (!enabled || !cadence.cron || typeof calls === 'string') return [];
    const { refused, dry } = permit(risk, ratingsOf(procedure, calls), tolerance, false);
    return refused ? [] : [{ id, cadence: cadence.name, onlyReports: dry.every(Boolean) }];
  };
  return {
    tolerance,
    agent: typeof engine.agent === 'object' ? engine.agent.command : engine.agent,
    dailyTokens: autonomy.token_budget.daily,
    dailyUsd: autonomy.cost_ceiling_usd,
    ownTestsOnly: engine.checks?.length === 0,
    procedures: tolerance !== 'off' && autonomy.schedules_enabled ? (catalog?.procedures ?? []).flatMap(scheduled) : [],
  };
}
