import type { Role } from '../core/snapshot.js';
import { absentOn, type GitHub } from './client.js';
import type { Ask, Sweep } from './sweep.js';

interface RawCollaborators {
  edges: ({ permission: string; node: { login: string } } | null)[] | null;
}

const ROLES: Partial<Record<string, Role>> = { ADMIN: 'maintainer', MAINTAIN: 'maintainer', WRITE: 'writer' };

function collaboratorAsk(login: string): Ask {
  return {
    field: (variable) => `collaborators(login: ${variable(login)}, first: 1) { edges { permission node { login } } }`,
    share: 1 / 200,
    optional: true,
  };
}

/** The role of someone whom GraphQL shows as a writer. Not every token may list collaborators, so its silence proves nothing. */
async function readShownRole(sweep: Sweep, login: string): Promise<Role | undefined> {
  const [raw] = await sweep.read<RawCollaborators | null>([collaboratorAsk(login)]);
  const edge = raw?.edges?.find((one) => one?.node.login.toLowerCase() === login.toLowerCase());
  return edge ? ROLES[edge.permission] : undefined;
}

export function isBot(login: string): boolean {
  return login.endsWith('[bot]');
}

/** Who may do what, asked once for each login. `author_association` is no permission, so it is never used. */
export class People {
  private readonly roles = new Map<string, Promise<Role>>();
  private readonly riders = new Map<string, Sweep>();

  constructor(
    private readonly github: GitHub,
    private readonly steeringBots: readonly string[],
  ) {}

  /** Lets the questions about `logins` ride along with a reading, which saves a request for each writer among them. */
  expect(sweep: Sweep, logins: readonly string[]): void {
    const unknown = logins.filter((login) => !this.roles.has(login));
    sweep.expect(unknown.map(collaboratorAsk));
    for (const login of unknown) this.riders.set(login, sweep);
  }

  role(login: string): Promise<Role> {
    const role = this.roles.get(login) ?? this.ask(login);
    this.roles.set(login, role);
    return role;
  }

  async mayWrite(login: string): Promise<boolean> {
    return (await this.role(login)) !== 'outsider';
  }

  private async ask(username: string): Promise<Role> {
    if (isBot(username)) {
      const named = this.steeringBots.some((bot) =>
        [bot, `${bot}[bot]`].some((form) => form.toLowerCase() === username.toLowerCase()),
      );
      return named ? 'writer' : 'outsider';
    }
    const sweep = this.riders.get(username);
    const shown = sweep && (await readShownRole(sweep, username));
    if (shown) return shown;
    const reply = await this.github.rest.repos
      .getCollaboratorPermissionLevel({ ...this.github.here, username })
      .catch(absentOn(403, 404));
    if (reply?.data.permission === 'admin' || reply?.data.role_name === 'maintain') return 'maintainer';
    return reply?.data.permission === 'write' ? 'writer' : 'outsider';
  }
}
