import { expect, it } from 'vitest';
import { holdSize } from '../../src/core/budget/budget.js';
import { parseConfig } from '../../src/core/config/config.js';

it.each([
  ['an unmetered command', { agent: { command: 'x' } }, 10, 0.6],
  ['a model with no ceiling', { agent: 'claude' }, null, 3],
  ['a command with a provider', { agent: { command: 'x' }, provider_url: 'http://localhost' }, null, 3],
  ['a model under the usual ceiling', { agent: 'claude' }, 10, 2.5],
  ['a model under a low ceiling', { agent: 'claude' }, 2, 1],
  ['a model under a tiny ceiling', { agent: 'claude' }, 0.25, 0.25],
  ['a chosen amount', { agent: 'claude', hold_usd: 7 }, 10, 7],
])('holds dollars to suit %s', (_, engine, ceiling, usd) => {
  const autonomy = { cost_ceiling_usd: ceiling, token_budget: { daily: 5e6, per_cycle: 2e6 } };
  expect(holdSize(parseConfig(JSON.stringify({ version: '1.2', autonomy, engine })))).toEqual({ tokens: 300_000, usd });
});
