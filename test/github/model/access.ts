import type { Account, Credential, Level, Role, Scope } from './accounts.js';
import { forbidden, Refusal } from './refusal.js';
import type { Repository } from './repository.js';

const ROLES: Role[] = ['read', 'triage', 'write', 'maintain', 'admin'];

export function roleIn(repo: Repository, account: Account): Role | undefined {
  if (repo.owner.kind === 'User') return account === repo.owner ? 'admin' : undefined;
  return account.role;
}

export function hasRole(repo: Repository, account: Account, least: Role): boolean {
  const role = roleIn(repo, account);
  return role !== undefined && ROLES.indexOf(role) >= ROLES.indexOf(least);
}

const covers = (by: Credential, repo: Repository) =>
  by.repositories?.includes(repo.fullName) ?? repo.owner.kind === 'Organization';

export function canSee(by: Credential | undefined, repo: Repository): boolean {
  if (!repo.world.settings.private) return true;
  return by !== undefined && (by.kind === 'user' ? hasRole(repo, by.account, 'read') : covers(by, repo));
}

/** What stands in for anything of an organization that demands single sign-on. */
export function guardOf({ world, owner }: Repository): Refusal | undefined {
  if (!world.settings.guardedOrganizations.includes(owner.login)) return undefined;
  return new Refusal(403, 'Resource protected by organization SAML enforcement.');
}

function lacksChecks({ world: { settings } }: Repository, by: Credential, scope: Scope): boolean {
  return by.kind === 'user' && scope === 'checks' && settings.fineGrainedTokens && settings.private;
}

/** In its own repository a bot needs the permission even to read, as it does on GitHub when the repository is private. */
export function can(by: Credential, repo: Repository, scope: Scope, level: Level): boolean {
  if (by.kind === 'user') {
    if (scope === 'administration') return hasRole(repo, by.account, 'admin');
    if (lacksChecks(repo, by, scope)) return false;
    return level === 'read' ? canSee(by, repo) : hasRole(repo, by.account, 'write');
  }
  if (!covers(by, repo)) return level === 'read' && scope !== 'administration' && canSee(by, repo);
  const granted = scope === 'metadata' ? 'read' : by.permissions?.[scope];
  return granted === 'write' || granted === level;
}

export function demand(by: Credential, repo: Repository, scope: Scope, level: Level): void {
  if (lacksChecks(repo, by, scope)) throw new Refusal(403, 'Resource not accessible by personal access token');
  if (!can(by, repo, scope, level)) forbidden(by);
}

/** Any person who can see a repository may open issues and pull requests, comment and review. */
export function demandVoice(by: Credential, repo: Repository, scope: Scope): void {
  demand(by, repo, scope, by.kind === 'user' ? 'read' : 'write');
}

/** People may edit what they wrote; editing what others wrote takes write access. */
export function demandEdit(by: Credential, repo: Repository, scope: Scope, author: Account): void {
  if (by.kind !== 'user' || by.account !== author) demand(by, repo, scope, 'write');
}

export function canTriage(by: Credential, repo: Repository, scope: Scope): boolean {
  return by.kind === 'user' ? hasRole(repo, by.account, 'triage') : can(by, repo, scope, 'write');
}

export function associationOf(repo: Repository, account: Account) {
  if (account === repo.owner) return 'OWNER';
  return roleIn(repo, account) ? 'COLLABORATOR' : 'NONE';
}
