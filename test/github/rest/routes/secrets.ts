import { hasRole } from '../../model/access.js';
import type { Credential } from '../../model/accounts.js';
import { forbidden } from '../../model/refusal.js';
import type { Repository } from '../../model/repository.js';
import { REPO, route } from '../route.js';

const DATES = { created_at: '2026-01-01T00:00:00Z', updated_at: '2026-01-01T00:00:00Z' };

/** These take a collaborator, or an App with a permission that no job's token can have. */
function demandCollaborator(repo: Repository, by: Credential): void {
  if (by.kind !== 'user' || !hasRole(repo, by.account, 'write')) forbidden(by);
}

/** Only the names of secrets are kept, since GitHub never gives a value back. */
export const secretRoutes = [
  ...(['secrets', 'organization-secrets'] as const).map((kind) =>
    route(`GET ${REPO}/actions/${kind}`, 'metadata:read', ({ world: { settings }, repo, by, page }) => {
      demandCollaborator(repo, by);
      const names = kind === 'secrets' ? settings.secrets : settings.organizationSecrets;
      return { total_count: names.length, secrets: page(names).map((name) => ({ name, ...DATES })) };
    }),
  ),

  ...(['variables', 'organization-variables'] as const).map((kind) =>
    route(`GET ${REPO}/actions/${kind}`, 'metadata:read', ({ world: { settings }, repo, by, page }) => {
      demandCollaborator(repo, by);
      const all = Object.entries(kind === 'variables' ? settings.variables : {});
      return { total_count: all.length, variables: page(all).map(([name, value]) => ({ name, value, ...DATES })) };
    }),
  ),

  route(`PUT ${REPO}/actions/secrets/{secret_name}`, 'metadata:read', ({ world, repo, by, path, reply }) => {
    demandCollaborator(repo, by);
    const name = path.secret_name.toUpperCase();
    if (world.settings.secrets.includes(name)) {
      reply.status = 204;
      return undefined;
    }
    world.settings.secrets.push(name);
    return {};
  }),
];
