import { randomBytes } from 'node:crypto';
import { App } from './app.js';
import type { Clock } from './clock.js';
import { Refusal } from './refusal.js';
import type { Settings } from './settings.js';

export type Role = 'read' | 'triage' | 'write' | 'maintain' | 'admin';
export type Level = 'read' | 'write';

const JOB_SCOPES = ['actions', 'checks', 'contents', 'discussions', 'issues', 'pull-requests', 'statuses'] as const;
export type Scope = (typeof JOB_SCOPES)[number] | 'metadata' | 'workflows' | 'administration';

/** Spelled as in a workflow: `{ contents: 'read', 'pull-requests': 'write' }`. What is not named is `none`. */
export type Permissions = Partial<Record<Scope | (string & {}), Level | 'none'>>;

export const ALL_JOB_PERMISSIONS: Permissions = Object.fromEntries(JOB_SCOPES.map((scope) => [scope, 'write']));

export interface Account {
  kind: 'User' | 'Bot' | 'Organization';
  id: number;
  /** As REST gives it: a bot's ends in `[bot]`. */
  login: string;
  role?: Role;
}

export interface Credential {
  kind: 'user' | 'actions' | 'app';
  token: string;
  account: Account;
  /** A bot's. A person's follow from their role. */
  permissions?: Permissions;
  /** The only repositories in which a bot's permissions hold. */
  repositories?: string[];
  expiresAt?: number;
}

export const nodeId = (prefix: string, id: number | string) =>
  `${prefix}_${Buffer.from(`node:${id}`).toString('base64url')}`;

export const slugOf = (account: Account) => account.login.replace(/\[bot\]$/, '');

export const emailOf = (account: Account) => `${account.id}+${account.login}@users.noreply.github.com`;

export class Accounts {
  readonly app = new App();
  readonly actionsBot: Account = { kind: 'Bot', id: 41898282, login: 'github-actions[bot]' };
  readonly appBot: Account = { kind: 'Bot', id: 900, login: this.app.login };
  readonly all = [this.actionsBot, this.appBot];
  private readonly credentials = new Map<string, Credential>();

  constructor(private readonly clock: Clock) {}

  find(login: string): Account | undefined {
    return this.all.find((account) => account.login.toLowerCase() === login.toLowerCase());
  }

  ensure(login: string, kind: Account['kind']): Account {
    const account = this.find(login) ?? { kind, id: 1000 + this.all.length, login };
    if (!this.all.includes(account)) this.all.push(account);
    return account;
  }

  authenticate(token: string): Credential {
    const credential = this.identify(token);
    if (!credential) throw new Refusal(401, 'Bad credentials');
    return credential;
  }

  identify(token: string | undefined): Credential | undefined {
    const credential = this.credentials.get(token ?? '');
    return this.clock.now() < (credential?.expiresAt ?? Infinity) ? credential : undefined;
  }

  revoke(token: string): void {
    this.credentials.delete(token);
  }

  personalToken(login: string, role: Role | undefined): Credential {
    return this.issue('ghp_', { kind: 'user', account: Object.assign(this.ensure(login, 'User'), { role }) });
  }

  jobToken(repository: string, permissions: Permissions): Credential {
    const unavailable = ['workflows', 'administration'].find((scope) => scope in permissions);
    if (unavailable) throw new Error(`GITHUB_TOKEN has no "${unavailable}" permission.`);
    return this.issue('ghs_', { kind: 'actions', account: this.actionsBot, permissions, repositories: [repository] });
  }

  /** Has the long form that installation tokens have had since April 2026. */
  installationToken(limits: Pick<Credential, 'permissions' | 'repositories' | 'expiresAt'>): Credential {
    const prefix = `ghs_${this.app.id}_${randomBytes(24).toString('base64url')}.${randomBytes(150).toString('base64url')}.`;
    return this.issue(prefix, {
      kind: 'app',
      account: this.appBot,
      ...limits,
    });
  }

  /** Never expires, and follows changes to the installation's permissions. */
  standingAppToken(settings: Settings): Credential {
    const credential = this.issue('ghs_', { kind: 'app', account: this.appBot });
    return Object.defineProperty(credential, 'permissions', { get: () => settings.appPermissions });
  }

  private issue(prefix: string, fields: Omit<Credential, 'token'>): Credential {
    const credential = { token: prefix + randomBytes(18).toString('hex'), ...fields };
    this.credentials.set(credential.token, credential);
    return credential;
  }
}
