import type { Permissions } from '../../model/accounts.js';
import { HOUR, timestamp } from '../../model/clock.js';
import { forbidden, notFound, Refusal } from '../../model/refusal.js';
import { REPO, route, type Schemas } from '../route.js';
import { appShape, LONG_AGO, permissionsShape, userShape } from '../shapes/accounts.js';

export const appRoutes = [
  route('GET /app', 'app-jwt', ({ world }) => appShape(world, world.accounts.appBot)),

  route(`GET ${REPO}/installation`, 'app-jwt', ({ world, repo }) => {
    if (repo.owner.kind !== 'Organization') notFound();
    const { id, slug, installationId } = world.accounts.app;
    return {
      id: installationId,
      app_id: id,
      app_slug: slug,
      // The description wants a user and an enterprise at once. See contract.ts.
      account: userShape(world, repo.owner) as Schemas['installation']['account'],
      target_id: repo.owner.id,
      target_type: 'Organization',
      repository_selection: 'all' as const,
      permissions: permissionsShape(world.settings.appPermissions),
      access_tokens_url: `${world.url}/app/installations/${installationId}/access_tokens`,
      repositories_url: `${world.url}/installation/repositories`,
      html_url: `${world.url}/settings/installations/${installationId}`,
      ...{
        events: [],
        single_file_name: null,
        suspended_by: null,
        suspended_at: null,
        created_at: LONG_AGO,
        updated_at: LONG_AGO,
      },
    };
  }),

  route('POST /app/installations/{installation_id}/access_tokens', 'app-jwt', ({ world, path, body }) => {
    if (path.installation_id !== world.accounts.app.installationId) notFound();
    const granted: Permissions = { ...world.settings.appPermissions, metadata: 'read' };
    const asked = Object.entries(body.permissions ?? granted).map(
      ([scope, level]) => [scope.replaceAll('_', '-'), level] as const,
    );
    if (asked.some(([scope, level]) => granted[scope] !== 'write' && granted[scope] !== level)) {
      throw new Refusal(422, 'The permissions requested are not granted to this installation.');
    }
    const installed = [...world.repositories.values()].filter((repo) => repo.owner.kind === 'Organization');
    const repositories = (body.repositories ?? body.repository_ids)?.map((key) => {
      const repo = installed.find(({ id, name }) => key === id || key === name);
      if (repo) return repo.fullName;
      throw new Refusal(
        422,
        'There is at least one repository that does not exist or is not accessible to the parent installation.',
      );
    });
    const permissions = Object.fromEntries(asked) as Permissions;
    const expiresAt = world.clock.now() + HOUR;
    const { token } = world.accounts.installationToken({ permissions, repositories, expiresAt });
    return {
      token,
      expires_at: timestamp(expiresAt),
      permissions: permissionsShape(permissions),
      repository_selection: repositories ? ('selected' as const) : ('all' as const),
    };
  }),

  route('DELETE /installation/token', 'metadata:read', ({ world, by }) => {
    if (by.kind === 'user') forbidden(by);
    world.accounts.revoke(by.token);
  }),
];
