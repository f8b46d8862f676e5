import type { Stored, TargetRules } from '../core/setup/setup.js';
import type { Rules } from '../core/stack/pull.js';
import { absentOn, ApiFailure, type GitHub } from './client.js';
import type { Repository } from './repository.js';

const UNREADABLE = absentOn(403, 404);
const RECENT_PULLS = 5;

/** A repository that no organization owns answers the second list with 404 or 422. */
async function stored(own: Promise<{ name: string }[]>, shared: Promise<{ name: string }[]>): Promise<Stored> {
  const none = (error: unknown): [] | undefined =>
    error instanceof ApiFailure && [404, 422].includes(error.status) ? [] : (UNREADABLE(error), undefined);
  const lists = await Promise.all([own.catch(UNREADABLE), shared.catch(none)]);
  return {
    names: lists.flatMap((list) => list ?? []).map(({ name }) => name.toUpperCase()),
    whole: lists.every(Boolean),
  };
}

export function readSecrets({ paginate, rest: { actions }, here }: GitHub): Promise<Stored> {
  const all = { ...here, per_page: 100 };
  return stored(paginate(actions.listRepoSecrets, all), paginate(actions.listRepoOrganizationSecrets, all));
}

export function readVariables({ paginate, rest: { actions }, here }: GitHub): Promise<Stored> {
  const all = { ...here, per_page: 30 };
  return stored(paginate(actions.listRepoVariables, all), paginate(actions.listRepoOrganizationVariables, all));
}

/** Only an admin may read it. */
export async function readActionsMayOpenPulls({ rest, here }: GitHub): Promise<boolean | undefined> {
  const reply = await rest.actions.getGithubActionsDefaultWorkflowPermissionsRepository(here).catch(UNREADABLE);
  return reply?.data.can_approve_pull_request_reviews;
}

export async function readWorkflowState({ rest, here }: GitHub, path: string): Promise<string | undefined> {
  const file = path.slice(path.lastIndexOf('/') + 1);
  return (await rest.actions.getWorkflow({ ...here, workflow_id: file }).catch(UNREADABLE))?.data.state;
}

/** What a tick knows of the target's rules, with the rest of them. GitHub lists a branch's rules before it exists. */
export async function readTargetRules(github: GitHub, repository: Repository, rules: Rules): Promise<TargetRules> {
  // A private repository on the free plan answers 403, and has no rules.
  const [own = [], trace = [], feature = []] = await Promise.all(
    [repository.target.name, 'trace/0-any', 'feature/0-any'].map((branch) =>
      github.paginate(github.rest.repos.getBranchRules, { ...github.here, branch, per_page: 100 }).catch(absentOn(403)),
    ),
  );
  const typesOf = (all: typeof own): string[] => [...new Set(all.map(({ type }) => type))];
  const method = rules.mergeMethod;
  const forbids = (rule: (typeof own)[number]): boolean =>
    (rule.type === 'required_linear_history' && method === 'merge') ||
    (rule.type === 'pull_request' && rule.parameters?.allowed_merge_methods?.includes(method) === false);
  return {
    ...rules,
    types: typesOf(own),
    pushed: { 'trace/**': typesOf(trace), 'feature/**': typesOf(feature) },
    canMerge: repository.mergeMethods.includes(method) && !own.some(forbids),
  };
}

/** The names of the checks and statuses on the target's head and on those of the latest pull requests. */
export async function readReported({ rest, paginate, here }: GitHub, head: string): Promise<string[] | undefined> {
  const namesOn = async (ref: string): Promise<string[]> => {
    const commit = { ...here, ref, per_page: 100 };
    const [runs, statuses] = await Promise.all([
      paginate(rest.checks.listForRef, commit),
      paginate(rest.repos.listCommitStatusesForRef, commit),
    ]);
    return [...runs.map(({ name }) => name), ...statuses.map(({ context }) => context)];
  };
  return rest.pulls
    .list({ ...here, state: 'all', per_page: RECENT_PULLS })
    .then(({ data }) => Promise.all([head, ...data.map((pull) => pull.head.sha)].map(namesOn)))
    .then((names) => names.flat(), UNREADABLE);
}

/** The default branch's workflows, which are the ones that schedules and comments start. */
export async function readOwnWorkflows(github: GitHub): Promise<Repository['workflows']> {
  const { folder } = await github.query<{
    folder: { entries?: { name: string; object: { text?: string | null } | null }[] } | null;
  }>(
    'folder: object(expression: "HEAD:.github/workflows") { ... on Tree { entries { name object { ... on Blob { text } } } } }',
  );
  return (folder?.entries ?? [])
    .filter(({ name }) => /\.ya?ml$/.test(name))
    .map(({ name, object }) => ({ path: `.github/workflows/${name}`, text: object?.text ?? '' }));
}
