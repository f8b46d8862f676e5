import { join } from 'node:path';
import { type Kit, localKit } from '../../app/kit.js';
import { Failure } from '../../core/failure.js';
import type { ActionInputs } from './inputs.js';

/** The client loads only when an agent is to be installed. */
const cache: Kit['cache'] = {
  async restore(folder, key) {
    const client = await import('@actions/cache');
    return client.isFeatureAvailable() && client.restoreCache([folder], key);
  },
  async save(folder, key) {
    const client = await import('@actions/cache');
    return client.isFeatureAvailable() && client.saveCache([folder], key);
  },
};

/** The kit of a job on a runner. */
export function runnerKit({ modelKey, token, app, setupFailed }: ActionInputs): Kit {
  const { secrets, tools } = localKit(process.env);
  const { PLATE_TOOLS: chosen, RUNNER_TOOL_CACHE: toolCache } = process.env;
  return {
    key: modelKey,
    secrets: [...secrets, token, app?.appKey ?? ''],
    tools: !chosen && toolCache ? join(toolCache, 'plate') : tools,
    cache,
    administers: true,
    broken: setupFailed
      ? new Failure(
          'unavailable',
          'The setup action failed.',
          'Read its log in the work job, and correct `.github/actions/plate-setup`.',
        )
      : undefined,
  };
}
