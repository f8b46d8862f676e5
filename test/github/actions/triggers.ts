import { mergeBases } from '../git/history.js';
import { changesBetween } from '../git/trees.js';
import { hasRole } from '../model/access.js';
import type { GitHubEvent } from '../model/events.js';
import { testMerge } from '../model/mergeability.js';
import { branchOf } from '../model/pushes.js';
import type { Repository } from '../model/repository.js';
import { trunkOf } from '../model/stacks.js';
import { hasFilter, passes } from './filters.js';
import { commonPayload, payloadOf } from './payloads.js';
import { createRun, type Cause, type Run } from './runs.js';
import { asList, workflowsAt, type Trigger } from './workflows.js';

const CODE_CHANGES = ['opened', 'synchronize', 'reopened'];
const SKIP = /\[(skip ci|ci skip|no ci|skip actions|actions skip)\]/;

/** Where an event's runs take place, and which triggers' filters it gets through. */
type Setting = Omit<Cause, 'event' | 'payload' | 'by'> & { accepts?: (trigger: Trigger) => boolean };

export function startWorkflows(event: GitHubEvent): void {
  const setting = isSuppressed(event) ? undefined : settingOf(event);
  if (!setting) return;
  const { accepts = () => true, ...cause } = setting;
  for (const workflow of workflowsAt(event.repo, cause.sha)) {
    const trigger = workflow.triggers.get(event.name);
    if (!trigger || !wantsAction(trigger, event) || !accepts(trigger)) continue;
    createRun(event.repo, workflow, { ...cause, event: event.name, payload: payloadOf(event), by: event.by });
  }
}

export function fireSchedule(repo: Repository, only?: string): Run[] {
  const setting = onDefaultBranch(repo);
  const by = repo.world.accounts.personalToken('admin', 'admin');
  return workflowsAt(repo, setting.sha).flatMap((workflow) =>
    workflow.crons
      .filter((cron) => (only ?? cron) === cron)
      .map((schedule) =>
        createRun(repo, workflow, {
          ...setting,
          event: 'schedule',
          payload: { schedule, ...commonPayload(repo, by) },
          by,
        }),
      ),
  );
}

/** What GITHUB_TOKEN does starts no workflow, but for these exceptions and `workflow_dispatch`. */
function isSuppressed(event: GitHubEvent): boolean {
  const { name, by, repo } = event;
  if (by.kind !== 'actions' || name === 'repository_dispatch') return false;
  if (name === 'workflow_run') return !repo.world.settings.workflowRunAfterActionsToken;
  if (event.name === 'pull_request' && event.pull.rebasing) return !repo.world.settings.ciAfterActionsRebase;
  return !startsCi(event);
}

/** Whether an event starts a `pull_request` workflow that names no activity types. */
function startsCi({ name, action = '', extra = {}, repo }: GitHubEvent): boolean {
  const { joiningStartsCi, retargetingStartsCi } = repo.world.settings;
  if (name !== 'pull_request') return false;
  if (action === 'edited') return retargetingStartsCi && 'base' in ((extra as { changes?: object }).changes ?? {});
  return action === 'stacked' ? joiningStartsCi : CODE_CHANGES.includes(action);
}

function wantsAction(trigger: Trigger, event: GitHubEvent): boolean {
  if ('types' in trigger) return !event.action || asList(trigger.types).includes(event.action);
  return event.name !== 'pull_request' || startsCi(event);
}

function onDefaultBranch(repo: Repository) {
  const { sha } = repo.commit('HEAD');
  return { ref: `refs/heads/${repo.defaultBranch}`, sha, headBranch: repo.defaultBranch, headSha: sha };
}

function settingOf(event: GitHubEvent): Setting | undefined {
  if (event.name === 'push') return pushSetting(event);
  if (event.name === 'pull_request' || event.name === 'pull_request_review') return pullSetting(event);
  if (event.name === 'merge_group') {
    const { ref, sha, pull } = event;
    return {
      ref,
      sha,
      headBranch: branchOf(ref)!,
      headSha: sha,
      accepts: (trigger) => passes(trigger, 'branches', () => [pull.baseRef]),
    };
  }
  if (event.name !== 'workflow_run') return onDefaultBranch(event.repo);
  const { run } = event;
  if (run.depth >= 3) return undefined;
  return {
    ...onDefaultBranch(event.repo),
    depth: run.depth + 1,
    accepts: (trigger) =>
      asList(trigger.workflows).includes(run.name) && passes(trigger, 'branches', () => [run.headBranch]),
  };
}

function changedPaths({ git }: Repository, from: string | undefined, to: string): string[] {
  return changesBetween(git, from && git.commit(from).tree, git.commit(to).tree).map((change) => change.path);
}

function pushSetting({ repo, update: { ref, before, after } }: GitHubEvent & { name: 'push' }): Setting | undefined {
  const commit = after && repo.findCommit(repo.git.peel(after));
  if (!commit || SKIP.test(commit.message)) return undefined;
  const { sha } = commit;
  const name = ref.split('/').slice(2).join('/');
  const [own, other] = branchOf(ref) ? (['branches', 'tags'] as const) : (['tags', 'branches'] as const);
  const paths = () => changedPaths(repo, before ?? mergeBases(repo.git, repo.commit('HEAD').sha, sha)[0], sha);
  return {
    ...{ ref, sha, headBranch: name, headSha: sha },
    accepts: (trigger) =>
      (hasFilter(trigger, own) ? passes(trigger, own, () => [name]) : !hasFilter(trigger, other)) &&
      (own === 'tags' || passes(trigger, 'paths', paths)),
  };
}

/** These run the workflow files of the test merge, so a pull request with conflicts starts nothing. */
function pullSetting({
  repo,
  by,
  name,
  action,
  pull,
}: GitHubEvent & { name: 'pull_request' | 'pull_request_review' }): Setting | undefined {
  const { baseRef, baseSha, headSha, headRepo } = pull;
  if ([baseSha, headSha].every((sha) => workflowsAt(repo, sha).length === 0)) return undefined;
  const changesCode = name === 'pull_request' && CODE_CHANGES.includes(action ?? '');
  const sha = pull.merge?.sha ?? testMerge(pull);
  if (!sha || (changesCode && SKIP.test(repo.git.commit(headSha).message))) return undefined;
  const paths = () => changedPaths(repo, mergeBases(repo.git, baseSha, headSha)[0], headSha);
  return {
    ref: pull.merge ? `refs/heads/${baseRef}` : `refs/pull/${pull.number}/merge`,
    ...{ sha, headBranch: pull.headRef, headSha, headRepo, baseBranch: baseRef },
    held: by.kind === 'actions' || (headRepo !== repo && by.kind === 'user' && !hasRole(repo, by.account, 'write')),
    accepts: (trigger) =>
      name !== 'pull_request' ||
      (passes(trigger, 'branches', () => [trunkOf(pull)]) && passes(trigger, 'paths', paths)),
  };
}
