import { dirname, join } from 'node:path';
import { parse, stringify } from 'ini';
import { configHomeOf, findProgram, textOf, variablesMatching, type Machine } from '../machine.js';
import { realPathOf } from '../files/paths.js';
import { basic, registriesAt, withoutCredential, type Manager, type Registry } from './registry.js';

type Settings = Record<string, string>;

const INSIDE = '/run/plate/npmrc';
const REGISTRY = /^(@[^:]+:)?registry$/;
/** Settings that shape an install or its lock file, and hold no secret. */
const CARRIED =
  /^(omit-lockfile-registry-resolved|replace-registry-host|legacy-peer-deps|ignore-scripts|before|min-release-age|nodedir|audit|fund|update-notifier)$/;

/** Fills in `${NAME}`, as npm and Yarn do in their config files. */
export const expanded = (text: string, machine: Machine): string =>
  text.replace(
    /\$\{(\w+)\??(?::?-([^}]*))?\}/g,
    (_, name: string, fallback?: string) => machine[name] ?? fallback ?? '',
  );

/** npm will not print credentials, so we read the files that it names. Later files win, and variables over all. */
function settingsIn(files: readonly string[], machine: Machine): Settings {
  const written = files.flatMap((file) => Object.entries(parse(textOf(file))));
  const variables = Object.entries(variablesMatching(/^npm_config_/i, machine)).map(([name, value]) => {
    const key = name.slice('npm_config_'.length);
    return [key.startsWith('//') ? key : key.toLowerCase().replace(/(?!^)_/g, '-'), value] as const;
  });
  return Object.fromEntries(
    [...written, ...variables].map(([key, value]) => [expanded(key, machine), expanded(String(value), machine)]),
  );
}

/** Credentials are keyed by an address without its scheme, such as `//host/path/:_authToken`. */
function authorizationFor(place: string, settings: Settings): string | undefined {
  const [token, auth, user, password] = ['_authToken', '_auth', 'username', '_password'].map(
    (key) => settings[`${place}:${key}`] ?? settings[`${place.slice(0, -1)}:${key}`],
  );
  if (token) return `Bearer ${token}`;
  if (auth) return `Basic ${auth}`;
  return user && password ? basic(user, Buffer.from(password, 'base64').toString()) : undefined;
}

/** A registry, and each place on its host that has a credential: tarballs may be under another path. */
function withCredentials(registry: Registry, settings: Settings): Registry[] {
  const { protocol, host } = registry.url;
  const places = Object.keys(settings)
    .filter((key) => key.startsWith('//'))
    .map((key) => key.replace(/\/?:[^:]*$/, '/'))
    .filter((place) => place.startsWith(`//${host}/`));
  return [
    registry,
    ...[...new Set(places)].flatMap((place) =>
      registriesAt(protocol + place, { authorization: authorizationFor(place, settings) }),
    ),
  ];
}

/** npm, and pnpm and Yarn 1, which read its files too. */
export const npm: Manager = async ({ machine, ask }) => {
  const answer = await ask(['npm', 'config', 'list', '--json', '--no-update-notifier']);
  if (!answer) return {};
  const told = JSON.parse(answer) as { registry?: string; globalconfig: string; userconfig: string; cafile?: string };
  const builtIn = join(dirname(realPathOf(findProgram('npm', machine) ?? '') ?? '/'), '..', 'npmrc');
  const files = [builtIn, join(configHomeOf(machine), 'pnpm', 'rc'), told.globalconfig, told.userconfig];
  const settings: Settings = { registry: told.registry ?? '', ...settingsIn(files, machine) };
  const entries = Object.entries(settings);
  const corepack = machine.COREPACK_NPM_REGISTRY;
  const addresses = [...entries.filter(([key]) => REGISTRY.test(key)).map(([, address]) => address), corepack];
  const carried = entries
    .filter(([key]) => REGISTRY.test(key) || CARRIED.test(key))
    .map(([key, value]) => [key, withoutCredential(value)] as const);
  return {
    registries: addresses.flatMap((address) => registriesAt(address)).flatMap((one) => withCredentials(one, settings)),
    env: {
      NPM_CONFIG_USERCONFIG: INSIDE,
      ...variablesMatching(/^COREPACK_INTEGRITY_KEYS$/, machine),
      ...(corepack && { COREPACK_NPM_REGISTRY: withoutCredential(corepack) }),
    },
    files: { [INSIDE]: stringify(Object.fromEntries(carried)) },
    authorities: told.cafile ? [told.cafile] : [],
    secretFiles: files,
  };
};
