import { can, hasRole, roleIn } from '../../model/access.js';
import type { Account, Credential, Role } from '../../model/accounts.js';
import { forbidden, notFound, NotModelled, Refusal } from '../../model/refusal.js';
import type { Repository } from '../../model/repository.js';
import { REPO, route, type Schemas } from '../route.js';
import { profileShape, userShape } from '../shapes/accounts.js';
import { repositoryShape } from '../shapes/repository.js';

const METHOD_KEYS = {
  merge: 'allow_merge_commit',
  squash: 'allow_squash_merge',
  rebase: 'allow_rebase_merge',
} as const;
const METHODS = ['merge', 'squash', 'rebase'] as const;
const COARSE_ROLES = { admin: 'admin', maintain: 'write', write: 'write', triage: 'read', read: 'read' };

function rightsOf(repo: Repository, account: Account) {
  const is = (role: Role) => hasRole(repo, account, role);
  return {
    admin: is('admin'),
    maintain: is('maintain'),
    push: is('write'),
    triage: is('triage'),
    pull: account.kind === 'User',
  };
}

/** The merge settings are shown only to those who can write. */
function fullShape(repo: Repository, by: Credential): Schemas['full-repository'] {
  const { mergeMethods, deleteBranchOnMerge } = repo.world.settings;
  const merging = {
    ...Object.fromEntries(METHODS.map((method) => [METHOD_KEYS[method], mergeMethods.includes(method)])),
    allow_auto_merge: false,
    delete_branch_on_merge: deleteBranchOnMerge,
  };
  const counts = { network_count: 0, subscribers_count: 0 };
  return {
    ...repositoryShape(repo),
    ...counts,
    permissions: rightsOf(repo, by.account),
    ...(can(by, repo, 'contents', 'write') && merging),
  };
}

export const repositoryRoutes = [
  route(`GET ${REPO}`, 'metadata:read', ({ repo, by }) => fullShape(repo, by)),

  route(`PATCH ${REPO}`, 'administration:write', ({ world: { settings }, repo, by, body }) => {
    const known = ['private', 'has_discussions', 'delete_branch_on_merge', ...Object.values(METHOD_KEYS)];
    const unknown = Object.keys(body).find((key) => !known.includes(key));
    if (unknown) throw new NotModelled(`changing a repository's "${unknown}"`);
    const methods = METHODS.filter((method) => body[METHOD_KEYS[method]] ?? settings.mergeMethods.includes(method));
    if (methods.length === 0) throw new Refusal(422, 'Sorry, you need to allow at least one merge strategy.');
    settings.mergeMethods = methods;
    settings.private = body.private ?? settings.private;
    settings.deleteBranchOnMerge = body.delete_branch_on_merge ?? settings.deleteBranchOnMerge;
    settings.discussions = (body as { has_discussions?: boolean }).has_discussions ?? settings.discussions;
    return fullShape(repo, by);
  }),

  route(`GET ${REPO}/collaborators/{username}/permission`, 'metadata:read', ({ world, repo, by, path }) => {
    if (by.kind === 'user' && !hasRole(repo, by.account, 'write')) forbidden(by);
    const account = world.accounts.find(path.username) ?? notFound(`${path.username} is not a user`);
    const role = roleIn(repo, account) ?? (account.kind === 'User' && !world.settings.private ? 'read' : undefined);
    const user = { ...userShape(world, account), role_name: role ?? '', permissions: rightsOf(repo, account) };
    return { permission: role ? COARSE_ROLES[role] : 'none', role_name: user.role_name, user };
  }),

  route(`GET ${REPO}/actions/permissions/workflow`, 'administration:read', ({ world }) => ({
    default_workflow_permissions: 'read' as const,
    can_approve_pull_request_reviews: world.settings.actionsMayOpenPulls,
  })),

  route(`PUT ${REPO}/actions/permissions/workflow`, 'administration:write', ({ world: { settings }, body }) => {
    settings.actionsMayOpenPulls = body.can_approve_pull_request_reviews ?? settings.actionsMayOpenPulls;
  }),

  route('GET /user', 'metadata:read', ({ world, by }) =>
    by.kind === 'user' ? profileShape(world, by.account) : forbidden(by),
  ),

  route('GET /users/{username}', 'metadata:read', ({ world, path }) =>
    profileShape(world, world.accounts.find(path.username) ?? notFound()),
  ),

  route('GET /rate_limit', 'metadata:read', ({ world, by }) => {
    const [core, graphql] = [world.limiter.quota(by, 'rest'), world.limiter.quota(by, 'graphql')];
    return { rate: core, resources: { core, graphql, search: { ...core, limit: 30, remaining: 30, used: 0 } } };
  }),
];
