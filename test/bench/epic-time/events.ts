import type { Hold } from '../../../src/core/ledger/ledger.js';
import { VERIFY_STATUS } from '../../../src/core/stack/pull.js';
import { holds } from '../../workflows/expressions.js';
import { AUTONOMY, jobAt } from '../../workflows/files.js';
import type { Purpose } from './fleet.js';

const repository = 'acme/shop';
const app = { type: 'Bot', login: 'plate[bot]' };
const branch = 'trace/2-step';

function pull(action: string, base: string, label?: { name: string }) {
  const head = { ref: branch, repo: { full_name: repository } };
  const pull_request = { head, base: { ref: base }, user: app, labels: [], merged: action === 'closed' };
  return { event_name: 'pull_request', event: { action, label, sender: app, pull_request } };
}

/** `base` is empty once the pull request has merged, and `sha` is its head now. */
function ci(base: string, sha: string) {
  const pull_requests = base ? [{ head: { sha }, base: { ref: base } }] : [];
  const workflow_run = {
    head_branch: branch,
    head_sha: 'tested',
    conclusion: 'success',
    run_attempt: 1,
    pull_requests,
  };
  return { event_name: 'workflow_run', event: { workflow_run } };
}

const EVENTS = {
  ci: (base: string) => ci(base, 'tested'),
  'replaced ci': (base: string) => ci(base, 'newer'),
  status: () => ({ event_name: 'status', event: { state: 'success', context: VERIFY_STATUS } }),
  labeled: (base: string) => pull('labeled', base, { name: 'risk:low' }),
  closed: (base: string) => pull('closed', base),
};

type Started = 'tick' | 'wake' | undefined;

const known = new Map<string, Started>();

const CONDITIONS = { tick: jobAt(AUTONOMY, 'tick').if, wake: jobAt(AUTONOMY, 'wake').if };

/** The job that the shipped workflow's own conditions start for an event. */
export function jobFor(event_name: string, event: unknown): Started {
  const contexts = { github: { event_name, event, repository }, vars: {} };
  return (['tick', 'wake'] as const).find((job) => holds(CONDITIONS[job], contexts));
}

/** The same for something that the engine or CI did in the model. */
export function jobAfter(name: keyof typeof EVENTS, base = ''): Started {
  const key = `${name} ${base.replace(/\d+/g, '')}`;
  const { event_name, event } = EVENTS[name](base);
  if (!known.has(key)) known.set(key, jobFor(event_name, event));
  return known.get(key);
}

export function purposeOf({ kind }: Hold, unopenedTrace: boolean): Purpose {
  return kind === 'reaim' ? 're-aiming' : unopenedTrace ? 'opening' : 'restacking';
}
