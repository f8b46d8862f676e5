import { nodeId, slugOf, type Account, type Permissions } from '../../model/accounts.js';
import type { World } from '../../model/world.js';
import type { Schemas } from '../route.js';

export const LONG_AGO = '2020-01-01T00:00:00Z';

/** `{ forks_url: '<base>/forks' }` for `forks`. */
export function urlsUnder<Name extends string>(base: string, names: readonly Name[]) {
  return Object.fromEntries(names.map((name) => [`${name}_url`, `${base}/${name}`])) as Record<`${Name}_url`, string>;
}

const USER_URLS = [
  'avatar',
  'events',
  'followers',
  'following',
  'gists',
  'organizations',
  'received_events',
  'repos',
  'starred',
  'subscriptions',
] as const;

export function userShape(world: World, { id, kind, login }: Account) {
  const url = `${world.url}/users/${encodeURIComponent(login)}`;
  return {
    login,
    id,
    node_id: nodeId(kind.charAt(0), id),
    type: kind,
    site_admin: false,
    gravatar_id: '',
    url,
    html_url: `${world.url}/${encodeURIComponent(login)}`,
    ...urlsUnder(url, USER_URLS),
  } satisfies Schemas['simple-user'];
}

export function profileShape(world: World, account: Account): Schemas['public-user'] {
  return {
    ...userShape(world, account),
    ...{ name: null, bio: null, blog: null, company: null, email: null, hireable: null, location: null },
    ...{ followers: 0, following: 0, public_gists: 0, public_repos: 0, created_at: LONG_AGO, updated_at: LONG_AGO },
  };
}

export function appOf(world: World, bot: Account) {
  const isActions = bot === world.accounts.actionsBot;
  return {
    id: isActions ? 15368 : world.accounts.app.id,
    slug: slugOf(bot),
    name: isActions ? 'GitHub Actions' : slugOf(bot),
  };
}

export function appShape(world: World, bot: Account): NonNullable<Schemas['integration']> {
  const app = appOf(world, bot);
  const url = `${world.url}/apps/${app.slug}`;
  return {
    ...app,
    node_id: nodeId('A', app.id),
    owner: userShape(world, bot),
    description: null,
    external_url: url,
    html_url: url,
    created_at: LONG_AGO,
    updated_at: LONG_AGO,
    permissions: {},
    events: [],
  };
}

/** REST spells them with underscores, and always includes `metadata`. */
export function permissionsShape(permissions: Permissions): Schemas['app-permissions'] {
  const granted = Object.entries(permissions).filter(([, level]) => level !== 'none');
  return {
    ...Object.fromEntries(granted.map(([scope, level]) => [scope.replaceAll('-', '_'), level])),
    metadata: 'read',
  };
}
