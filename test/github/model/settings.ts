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
  /** Unconfirmed: whether GraphQL's `object(expression:)` resolves a ref that is neither a branch nor a tag. */
  graphqlResolvesAnyRef: boolean;
  /** Unconfirmed: whether a bot may read `collaborators` in GraphQL, as it may in REST. */
  botsSeeCollaborators: boolean;
  /** Unconfirmed: whether GITHUB_TOKEN may create, extend and dissolve native stacks. */
  actionsMayStack: boolean;
  /** Unconfirmed: whether a stack's positions count from its lowest unmerged member. */
  stacksRenumber: boolean;
  /** Unconfirmed: whether joining a stack starts the CI that the trunk's filter now lets through. */
  joiningStartsCi: boolean;
  /** Unconfirmed: whether a change of base starts CI that has the default activity types. */
  retargetingStartsCi: boolean;
  /** Unconfirmed: whether the server's rebase of a stack starts CI when GITHUB_TOKEN asked for the merge. */
  ciAfterActionsRebase: boolean;
  /** Unconfirmed: whether closing keywords count in a stack's member whose own base is not the default branch. */
  keywordsCloseInStacks: boolean;
  /** Unconfirmed: whether bots may edit and comment on a locked Discussion. */
  botsWriteWhenLocked: boolean;
  /** Organizations behind single sign-on that no token is authorized for. GraphQL reports their issues as FORBIDDEN. */
  guardedOrganizations: string[];
  /** Whether people's tokens are fine-grained ones, which cannot read a private repository's checks. */
  fineGrainedTokens: boolean;
  /** A query that asks for more nodes than this runs out of resources. GitHub's own threshold is not published. */
  heaviestQuery: number;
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
  graphqlResolvesAnyRef: true,
  botsSeeCollaborators: true,
  actionsMayStack: true,
  stacksRenumber: false,
  joiningStartsCi: false,
  retargetingStartsCi: false,
  ciAfterActionsRebase: true,
  keywordsCloseInStacks: true,
  botsWriteWhenLocked: true,
  guardedOrganizations: [],
  fineGrainedTokens: false,
  heaviestQuery: Infinity,
});
