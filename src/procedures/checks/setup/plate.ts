import type { Setup } from '../../../core/setup/setup.js';
import type { Verdict } from './verdict.js';

/** Whether `.plate` has what a build needs. */
export function* checkPlate({ hasPlate, caller, config: { autonomy, engine } }: Setup): Generator<Verdict> {
  if (!hasPlate) {
    yield {
      kind: 'no-config',
      message: 'The default branch has no `.plate`.',
      fix: 'Run `plate init`, then commit and push what it writes.',
    };
    return;
  }
  if (!autonomy.enabled)
    yield { kind: 'off', message: 'Autonomy is disabled.', fix: 'Set `autonomy.enabled` to `true` in `.plate`.' };
  const fixedByWorkflow = /^(low|medium|high)$/i.test(caller?.given.risk ?? '');
  if ((autonomy.risk_tolerance ?? (fixedByWorkflow || 'off')) === 'off')
    yield {
      kind: 'off',
      message: 'The risk tolerance is `off`, so nothing is built.',
      fix: 'Run `plate init --risk low`, or `medium` or `high`.',
    };
  if (caller?.buildsEpics === false) return;
  if (!engine.agent)
    yield {
      kind: 'no-agent',
      message: '`.plate` names no agent.',
      fix: 'Run `plate init --agent claude`, or name another.',
    };
  if (!engine.test && !engine.tests_by_path?.length)
    yield {
      kind: 'no-test',
      message: '`.plate` has no test command, and nothing is built without one.',
      fix: 'Run `plate init --test "your command"`.',
    };
}
