import { getInput } from '@actions/core';
import { eventOf } from '../../app/access.js';
import type { Inputs } from '../../app/requests.js';
import type { Engine } from '../../core/config/config.js';
import { parseAgent, parseChoice, parseIssueNumber } from '../../core/config/inputs.js';
import { Failure } from '../../core/failure.js';
import { TOLERANCES } from '../../core/risk/levels.js';

const COMMANDS = ['cycle', 'tick', 'prepare', 'work', 'wake', 'status', 'hold', 'iterate'] as const;

export interface ActionInputs {
  command: (typeof COMMANDS)[number];
  run: Inputs;
  dryRun: boolean;
  token: string;
  app?: { appId: string; appKey: string };
  order: string;
  modelKey: string;
  setupFailed: boolean;
  goal: { goal: string; until: string; overrides: Partial<Engine> };
}

/** Who sent a manual dispatch, if it carried `risk`. A `risk` that the workflow file sets is the repository's own policy. */
function riskTypedBy(risk: string): string | undefined {
  const { env } = process;
  if (env.GITHUB_EVENT_NAME !== 'workflow_dispatch') return undefined;
  const typed = Object.values(eventOf(env).inputs ?? {}).map((value) => String(value).trim().toLowerCase());
  return typed.includes(risk.toLowerCase()) ? env.GITHUB_TRIGGERING_ACTOR || env.GITHUB_ACTOR : undefined;
}

export function readInputs(): ActionInputs {
  const [risk, epic, procedure, agent] = [getInput('risk'), getInput('epic'), getInput('procedure'), getInput('agent')];
  const [token, appId, appKey] = [getInput('github-token'), getInput('app-id'), getInput('app-key')];
  const { GITHUB_RUN_ID: run, GITHUB_RUN_ATTEMPT: attempt } = process.env;
  if (Boolean(appId) !== Boolean(appKey)) {
    throw new Failure(
      'input',
      `Input \`${appId ? 'app-key' : 'app-id'}\` is empty.`,
      'Allowed: both `app-id` and `app-key`, or neither.',
    );
  }
  if (!token && !appId)
    throw new Failure(
      'input',
      'Input `github-token` is empty.',
      'Allowed: a token; leave the input out to use GITHUB_TOKEN.',
    );
  return {
    command: parseChoice('Input `command`', getInput('command') || 'cycle', COMMANDS),
    run: {
      risk: risk ? parseChoice('Input `risk`', risk, TOLERANCES) : undefined,
      riskTypedBy: risk ? riskTypedBy(risk) : undefined,
      proceduresOnly:
        parseChoice('Input `build-epics`', getInput('build-epics') || 'true', ['true', 'false']) === 'false',
      epic: epic ? parseIssueNumber('Input `epic`', epic) : undefined,
      procedure: procedure ? { id: procedure.toLowerCase(), request: `${Number(run)}.${Number(attempt)}` } : undefined,
    },
    dryRun: parseChoice('Input `dry-run`', getInput('dry-run') || 'false', ['true', 'false']) === 'true',
    token,
    app: appId ? { appId, appKey } : undefined,
    order: getInput('order'),
    modelKey: getInput('model-key'),
    setupFailed: getInput('setup-outcome') === 'failure',
    goal: {
      goal: getInput('goal'),
      until: getInput('until'),
      overrides: { agent: agent ? parseAgent('Input `agent`', agent) : undefined },
    },
  };
}
