import { listFiles, readFile, type FileEdits } from './git/trees.js';
import { executeGraphql } from './graphql/execute.js';
import type { Credential } from './model/accounts.js';
import type { Conclusion } from './model/checks.js';
import { commitFiles } from './model/pushes.js';
import { Refusal } from './model/refusal.js';
import type { Repository } from './model/repository.js';
import type { MergeMethod } from './model/settings.js';
import { mergeWithLayers } from './model/stack-merging.js';
import { stackOf } from './model/stacks.js';
import type { RouteName, Schemas, Success } from './rest/route.js';
import { callRoute } from './rest/router.js';

type Parameters = Record<string, unknown>;
type State = 'open' | 'closed' | 'all';

const REPO = '/repos/{owner}/{repo}';
const ISSUE = `${REPO}/issues/{issue_number}` as const;
const PULL = `${REPO}/pulls/{pull_number}` as const;

/**
 * Someone at work in one repository. Calls take the same routes as HTTP requests do, with the same permissions, rules
 * and events, and return GitHub's REST shapes; but they are synchronous and uncounted. A refusal throws `Refusal`.
 */
export class Actor {
  constructor(
    private readonly repo: Repository,
    readonly token: string,
  ) {}

  get login(): string {
    return this.credential.account.login;
  }

  /** Any REST call, written as for Octokit. `owner` and `repo` are filled in. */
  rest<R extends RouteName>(route: R, parameters: Parameters = {}): Success<R> {
    const where = { owner: this.repo.owner.login, repo: this.repo.name };
    return callRoute(this.repo.world, this.token, route, where, parameters) as Success<R>;
  }

  /** Any GraphQL call. Returns `data`, and throws if there are `errors`. */
  graphql<Data = unknown>(query: string, variables: Parameters = {}): Data {
    const { data, errors } = executeGraphql(this.repo.world, this.credential, { query, variables });
    if (errors) throw new Refusal(200, errors.map((error) => error.message).join('\n'));
    return JSON.parse(JSON.stringify(data)) as Data;
  }

  /** `parent` and `blockedBy` are issue numbers. */
  createIssue(issue: {
    title: string;
    body?: string;
    labels?: string[];
    type?: string;
    parent?: number;
    blockedBy?: number[];
  }): Schemas['issue'] {
    const { parent, blockedBy = [], ...fields } = issue;
    const { number } = this.rest(`POST ${REPO}/issues`, fields);
    if (parent !== undefined) this.addSubIssue(parent, number);
    for (const blocker of blockedBy) this.addBlocker(number, blocker);
    return this.issue(number);
  }

  updateIssue(number: number, fields: { title?: string; body?: string; state?: 'open' | 'closed' } & Parameters) {
    return this.rest(`PATCH ${ISSUE}`, { issue_number: number, ...fields });
  }

  addSubIssue(parent: number, child: number): void {
    this.rest(`POST ${ISSUE}/sub_issues`, { issue_number: parent, sub_issue_id: this.issue(child).id });
  }

  addBlocker(blocked: number, blocker: number): void {
    this.rest(`POST ${ISSUE}/dependencies/blocked_by`, { issue_number: blocked, issue_id: this.issue(blocker).id });
  }

  /** On an issue or a pull request, as are `label`, `unlabel`, `labels` and `comments`. */
  comment(number: number, body: string): Schemas['issue-comment'] {
    return this.rest(`POST ${ISSUE}/comments`, { issue_number: number, body });
  }

  label(number: number, ...labels: string[]): void {
    this.rest(`POST ${ISSUE}/labels`, { issue_number: number, labels });
  }

  unlabel(number: number, name: string): void {
    this.rest(`DELETE ${ISSUE}/labels/{name}`, { issue_number: number, name });
  }

  /**
   * Commits and pushes without spawning git, and returns the commit. `null` deletes a file.
   * A new branch starts at `from`, by default the default branch.
   */
  commit(branch: string, files: FileEdits, options: { message?: string; from?: string } = {}): string {
    return commitFiles(this.repo, this.credential, branch, files, options);
  }

  deleteBranch(branch: string): void {
    this.rest(`DELETE ${REPO}/git/refs/{ref}`, { ref: `heads/${branch}` });
  }

  openPull(pull: { head: string; base?: string; title?: string; body?: string; draft?: boolean }) {
    return this.rest(`POST ${REPO}/pulls`, { base: this.repo.defaultBranch, title: pull.head, ...pull });
  }

  review(number: number, event: 'APPROVE' | 'REQUEST_CHANGES' | 'COMMENT' = 'APPROVE', body = 'Reviewed.') {
    return this.rest(`POST ${PULL}/reviews`, { pull_number: number, event, body });
  }

  /** The merge button, which in a native stack also merges all beneath. Returns the commit that landed. */
  merge(number: number, method: MergeMethod = 'merge'): string {
    const pull = this.repo.pull(number);
    if (stackOf(pull)) return mergeWithLayers(pull, this.credential, { method });
    return this.rest(`PUT ${PULL}/merge`, { pull_number: number, merge_method: method }).sha;
  }

  setStatus(sha: string, context: string, state: 'success' | 'failure' | 'error' | 'pending' = 'success'): void {
    this.rest(`POST ${REPO}/statuses/{sha}`, { sha, context, state });
  }

  /** CI outside Actions. As on GitHub, only an App may: `github.as(github.tokens.app).addCheck(…)`. */
  addCheck(sha: string, name: string, conclusion: Conclusion = 'success'): Schemas['check-run'] {
    return this.rest(`POST ${REPO}/check-runs`, { head_sha: sha, name, status: 'completed', conclusion });
  }

  /** `workflow` is a file name, such as `autonomy.yml`. */
  dispatch(workflow: string, inputs: Record<string, string> = {}, ref = this.repo.defaultBranch): void {
    this.rest(`POST ${REPO}/actions/workflows/{workflow_id}/dispatches`, { workflow_id: workflow, ref, inputs });
  }

  issue(number: number): Schemas['issue'] {
    return this.rest(`GET ${ISSUE}`, { issue_number: number });
  }

  /** Oldest first, without pull requests. */
  issues(state: State = 'all'): Schemas['issue'][] {
    return this.everyPage(`GET ${REPO}/issues`, { state, direction: 'asc' }).filter((issue) => !issue.pull_request);
  }

  labels(number: number): string[] {
    return this.everyPage(`GET ${ISSUE}/labels`, { issue_number: number }).map((label) => label.name);
  }

  comments(number: number): Schemas['issue-comment'][] {
    return this.everyPage(`GET ${ISSUE}/comments`, { issue_number: number });
  }

  /** Counts as asking for its mergeability; `pulls` does not. */
  pull(number: number): Schemas['pull-request'] {
    return this.rest(`GET ${PULL}`, { pull_number: number });
  }

  /** Oldest first. */
  pulls(state: State = 'all'): Schemas['pull-request-simple'][] {
    return this.everyPage(`GET ${REPO}/pulls`, { state, direction: 'asc' });
  }

  /** Oldest first, with the text of their comments. */
  discussions(): { id: string; number: number; title: string; body: string; comments: string[] }[] {
    return this.repo.discussions.map(({ nodeId, number, title, body, comments }) => {
      return { id: nodeId, number, title, body, comments: comments.map((comment) => comment.body) };
    });
  }

  branches(): string[] {
    return this.repo.branches().map(([name]) => name);
  }

  /** The commit that a branch, a full ref or a sha names, if there is one. */
  sha(revision = 'HEAD'): string | undefined {
    return this.repo.resolve(revision);
  }

  file(path: string, revision = 'HEAD'): string | undefined {
    return readFile(this.repo.git, this.repo.commit(revision).tree, path)?.toString();
  }

  /** Every file's text, by path. */
  files(revision = 'HEAD'): Record<string, string> {
    const entries = listFiles(this.repo.git, this.repo.commit(revision).tree);
    return Object.fromEntries(entries.map(({ path, sha }) => [path, this.repo.git.blob(sha).toString()]));
  }

  private everyPage<R extends RouteName>(route: R, parameters: Parameters): Success<R> {
    const items: unknown[] = [];
    for (let page = 1; items.length === (page - 1) * 100; page++) {
      items.push(...(this.rest(route, { ...parameters, per_page: 100, page }) as unknown[]));
    }
    return items as Success<R>;
  }

  private get credential(): Credential {
    return this.repo.world.accounts.authenticate(this.token);
  }
}
