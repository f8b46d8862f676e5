import type { Role } from '../core/snapshot.js';
import { absentOn, type GitHub } from './client.js';

export function isBot(login: string): boolean {
  return login.endsWith('[bot]');
}

/** Who may do what, asked once for each login. `author_association` is no permission, so it is never used. */
export class People {
  private readonly roles = new Map<string, Promise<Role>>();

  constructor(
    private readonly github: GitHub,
    private readonly steeringBots: readonly string[],
  ) {}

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
    const reply = await this.github.rest.repos
      .getCollaboratorPermissionLevel({ ...this.github.here, username })
      .catch(absentOn(403, 404));
    if (reply?.data.permission === 'admin' || reply?.data.role_name === 'maintain') return 'maintainer';
    return reply?.data.permission === 'write' ? 'writer' : 'outsider';
  }
}
