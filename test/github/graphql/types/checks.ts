import type { Run } from '../../actions/runs.js';
import { can, demand } from '../../model/access.js';
import { nodeId } from '../../model/accounts.js';
import {
  latestChecks,
  nameOf,
  rollup,
  suiteState,
  verdictOf,
  type CheckRun,
  type CheckSuite,
  type Status,
} from '../../model/checks.js';
import { optionalTimestamp, timestamp } from '../../model/clock.js';
import { Refusal } from '../../model/refusal.js';
import { rulesFor } from '../../model/rules.js';
import { appOf } from '../../rest/shapes/accounts.js';
import { runUrl } from '../../rest/shapes/actions.js';
import { checkUrl } from '../../rest/shapes/checks.js';
import { connection, type Paging } from '../connection.js';
import { own, type Fields, type Resolvers } from '../resolver.js';
import { gitObject, type GitSource } from './git.js';
import { nodeFields } from './posts.js';

type App = ReturnType<typeof appOf>;

function isRequired(entry: CheckRun | Status, { pullRequestNumber }: { pullRequestNumber?: number }): boolean {
  const { repo } = entry.kind === 'CheckRun' ? entry.suite : entry;
  if (!pullRequestNumber) throw new Refusal(422, 'A pull request ID or pull request number is required.');
  return rulesFor(repo, repo.pull(pullRequestNumber).baseRef).some((rule) =>
    rule.requiredChecks.includes(nameOf(entry)),
  );
}

const StatusCheckRollup: Fields<GitSource> = {
  state: ({ repo, sha }) => verdictOf(rollup(repo, sha)).toUpperCase(),
  // Each entry that the token may not read is a null with an error of its own.
  contexts({ repo, sha }, args: Paging, { by }) {
    const readable = (entry: CheckRun | Status) =>
      can(by, repo, entry.kind === 'CheckRun' ? 'checks' : 'statuses', 'read');
    const entries = rollup(repo, sha).map((entry) =>
      readable(entry)
        ? entry
        : new Refusal(
            403,
            `Resource not accessible by ${by.kind === 'user' ? 'personal access token' : 'integration'}`,
          ),
    );
    return connection(entries, args);
  },
};

const StatusContext: Fields<Status> = {
  ...nodeFields,
  ...own<Status>('context', 'description', 'targetUrl', 'creator'),
  state: (status) => status.state.toUpperCase(),
  createdAt: (status) => timestamp(status.createdAt),
  isRequired,
};

const checkRunFields: Fields<CheckRun> = {
  ...nodeFields,
  ...own<CheckRun>('name'),
  status: (check) => check.status.toUpperCase(),
  conclusion: (check) => check.conclusion?.toUpperCase(),
  startedAt: (check) => timestamp(check.startedAt),
  completedAt: (check) => optionalTimestamp(check.completedAt),
  url: checkUrl,
  detailsUrl: (check) => check.detailsUrl ?? checkUrl(check),
  title: (check) => check.output?.title,
  summary: (check) => check.output?.summary,
  text: (check) => check.output?.text,
  checkSuite: (check) => check.suite,
  isRequired,
};

const checkSuiteFields: Fields<CheckSuite> = {
  ...nodeFields,
  status: (suite) => suiteState(suite).status.toUpperCase(),
  conclusion: (suite) => suiteState(suite).conclusion?.toUpperCase(),
  createdAt: (suite) => timestamp(suite.createdAt),
  commit: ({ repo, sha }) => gitObject(repo, sha),
  app: ({ repo, app }) => appOf(repo.world, app),
  checkRuns: (suite, args: Paging) => connection(latestChecks(suite), args),
  workflowRun({ repo, run }, _, { by }) {
    if (run) demand(by, repo, 'actions', 'read');
    return run;
  },
};

const WorkflowRun: Fields<Run> = {
  ...own<Run>('event'),
  id: (run) => nodeId('WFR', run.id),
  databaseId: (run) => run.id,
  runNumber: (run) => run.number,
  runAttempt: (run) => run.attempt,
  url: runUrl,
  createdAt: (run) => timestamp(run.createdAt),
  updatedAt: (run) => timestamp(run.updatedAt),
  checkSuite: (run) => run.suite,
  file: (run) => run,
  workflow: (run) => run,
};

export const checkTypes: Resolvers = {
  StatusCheckRollup,
  StatusContext,
  CheckRun: checkRunFields,
  CheckSuite: checkSuiteFields,
  WorkflowRun,
  WorkflowRunFile: own<Run>('path'),
  Workflow: { ...own<Run>('name'), databaseId: (run: Run) => run.workflowId },
  App: { ...own<App>('name', 'slug'), databaseId: (app: App) => app.id },
};
