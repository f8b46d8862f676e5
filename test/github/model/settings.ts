import type { Permissions } from './accounts.js';

export type MergeMethod = 'merge' | 'squash' | 'rebase';

export interface RateLimits {
  /** REST requests an hour, for each identity. */
  rest?: number;
  /** GraphQL points an hour, for each identity. */
  graphql?: number;
  /** Secondary: a read costs 1 point and a write 5. */
  restPointsPerMinute?: number;
  graphqlPointsPerMinute?: number;
  /** Secondary: requests that create content. */
  creationsPerMinute?: number;
  creationsPerHour?: number;
}

/** Read at each request, so a test may change any of them at any time. They hold for every repository. */
export interface Settings {
  /** A private repository is hidden from anonymous git and from people with no role. */
  private: boolean;
  discussions: boolean;
  /** "Allow GitHub Actions to create and approve pull requests". */
  actionsMayOpenPulls: boolean;
  /** The names of Actions secrets, the repository's own and those that its organization shares with it. */
  secrets: string[];
  organizationSecrets: string[];
  variables: Record<string, string>;
  deleteBranchOnMerge: boolean;
  mergeMethods: MergeMethod[];
  /** Native stacks and `merge-async`. Where they are off, their routes answer 404. */
  nativeStacks: boolean;
  /** Milliseconds from accepting an asynchronous merge to carrying it out. */
  asyncMergeDelay: number;
  /** The organization's issue types. A personal repository has none. */
  issueTypes: string[];
  /** What the App's installation was granted, and so the most that its minted tokens get. */
  appPermissions: Permissions;
  /** How many requests see unknown mergeability after a pull request's head or base has moved. */
  unknownMergeabilityAsks: number;
  /** Milliseconds before a new issue, pull request, comment or Discussion appears in lists. */
  listLag: number;
  /** `true` applies GITHUB_TOKEN's limits to every identity; an object applies only the limits that it names. */
  rateLimits: boolean | RateLimits;
  /** Unconfirmed: whether GITHUB_TOKEN with `actions: write` may approve a held run. */
  actionsMayApproveRuns: boolean;
  /** Unconfirmed: whether `workflow_run` follows a run that GITHUB_TOKEN dispatched, approved or re-ran. */
  workflowRunAfterActionsToken: boolean;
  /** Unconfirmed: whether GITHUB_TOKEN and Apps see classic protection in `Ref.refUpdateRule`. */
  botsSeeRefUpdateRule: boolean;
  /** Reported: `workflows` is also needed to move a branch across a workflow change that someone else made. */
  refuseSpannedWorkflowChanges: boolean;
}

export const defaultSettings = (): Settings => ({
  private: false,
  discussions: true,
  actionsMayOpenPulls: true,
  secrets: [],
  organizationSecrets: [],
  variables: {},
  deleteBranchOnMerge: false,
  mergeMethods: ['merge', 'squash', 'rebase'],
  nativeStacks: true,
  asyncMergeDelay: 200,
  issueTypes: ['Task', 'Bug', 'Feature'],
  appPermissions: {
    actions: 'write',
    checks: 'write',
    contents: 'write',
    discussions: 'write',
    issues: 'write',
    'pull-requests': 'write',
    statuses: 'write',
  },
  unknownMergeabilityAsks: 1,
  listLag: 0,
  rateLimits: false,
  actionsMayApproveRuns: true,
  workflowRunAfterActionsToken: true,
  botsSeeRefUpdateRule: true,
  refuseSpannedWorkflowChanges: false,
});
