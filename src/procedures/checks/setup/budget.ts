import { whyBudgetTooSmall } from '../../../core/budget/too-small.js';
import type { Setup } from '../../../core/setup/setup.js';
import type { Verdict } from './verdict.js';

export function* checkBudget({ config, caller }: Setup): Generator<Verdict> {
  const why = caller?.buildsEpics === false ? undefined : whyBudgetTooSmall(config);
  if (why) yield { kind: 'budget-too-small', message: `No agent can start: ${why.reason}.`, fix: why.fix };
}
