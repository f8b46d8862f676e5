import { isAbsolute, join } from 'node:path';
import { parse, stringify } from 'smol-toml';
import { configHomeOf, findProgram, variablesMatching } from '../machine.js';
import { basic, registriesAt, withoutCredential, type Inquiry, type Manager, type Registry } from './registry.js';
import { readSettings } from './settings-file.js';

const PIP_CARRIED = ['index-url', 'extra-index-url', 'find-links', 'trusted-host', 'no-index', 'timeout'];

/** The simple repository API, in HTML (PEP 503) and JSON (PEP 691). */
const INDEX: Registry['index'] = {
  sample: 'pip/',
  isPage: (url) => url.pathname.endsWith('/'),
  links: (page) =>
    [...page.matchAll(/(?:\shref=|"url":\s*)["']([^"']+)/g)].map(([, link = '']) =>
      link.replaceAll('&amp;', '&').replaceAll('\\/', '/'),
    ),
};

/** An index at `…/simple/` keeps its files beside that folder, so its credential counts from one level up. */
function indexesAt(addresses: string | undefined, authorization?: string): Registry[] {
  return (addresses ?? '')
    .split(/\s+/)
    .flatMap((address) => registriesAt(address.replace(/^[\w-]+=/, ''), { index: INDEX, authorization }))
    .flatMap((index) => [
      index,
      ...registriesAt(index.url.href.replace(/\+?simple\/$/, ''), { authorization: index.authorization }),
    ]);
}

/** pip and uv name their default index only in their help. */
async function defaultIndex(ask: Inquiry['ask'], argv: [string, ...string[]]): Promise<string | undefined> {
  const help = await ask([...argv, '--help'], { COLUMNS: '1000', PIP_CONFIG_FILE: '/dev/null' });
  return /--index-url <.*?(https?:[^\s)>]+)/s.exec(help ?? '')?.[1];
}

export const pip: Manager = async ({ machine, ask }) => {
  const program = findProgram('pip3', machine) ? 'pip3' : 'pip';
  const [listed = '', fallback] = await Promise.all([
    ask([program, 'config', 'list']),
    defaultIndex(ask, [program, 'index', '--isolated']),
  ]);
  const lines = new Map([...listed.matchAll(/^(.+?)=['"](.*)['"]$/gm)].map(([, key, value]) => [key, value]));
  const setting = (key: string): string | undefined =>
    (lines.get(`:env:.${key}`) ?? lines.get(`install.${key}`) ?? lines.get(`global.${key}`))?.replaceAll('\\n', ' ');
  const carried = PIP_CARRIED.flatMap((key) => (setting(key) ? [`${key} = ${setting(key) ?? ''}\n`] : []));
  const sources = [setting('index-url') ?? fallback, setting('extra-index-url'), setting('find-links')].join(' ');
  return {
    registries: indexesAt(sources),
    files: { '/etc/pip.conf': withoutCredential(`[global]\ndisable-pip-version-check = true\n${carried.join('')}`) },
    readable: sources
      .split(/\s+/)
      .map((source) => source.replace(/^file:\/\//, ''))
      .filter(isAbsolute),
    authorities: [setting('cert') ?? []].flat(),
  };
};

interface UvSettings {
  'index-url': string;
  'extra-index-url': string[];
  index: { url: string; name?: string; default?: boolean }[];
}

/** uv has no command that prints its settings. */
export const uv: Manager = async ({ machine, ask }) => {
  if (!findProgram('uv', machine)) return {};
  const files = ['/etc/uv/uv.toml', machine.UV_CONFIG_FILE ?? join(configHomeOf(machine), 'uv', 'uv.toml')];
  const [system, user] = files.map((file) => readSettings<UvSettings>(file, parse));
  const named = [...(user?.index ?? []), ...(system?.index ?? [])];
  const { 'index-url': main, 'extra-index-url': extra } = { ...system, ...user };
  const variables = Object.entries(variablesMatching(/^UV_((DEFAULT_)?INDEX|(EXTRA_)?INDEX_URL)$/, machine));
  const replaced = main ?? machine.UV_DEFAULT_INDEX ?? machine.UV_INDEX_URL ?? named.find((one) => one.default)?.url;
  const login = (name = ''): string | undefined => {
    const prefix = `UV_INDEX_${name.toUpperCase().replace(/\W/g, '_')}`;
    const password = machine[`${prefix}_PASSWORD`];
    return password && basic(machine[`${prefix}_USERNAME`] ?? '', password);
  };
  // `authenticate` is left out: inside, uv has no credential to insist on.
  const index = named.map((one) => ({ ...one, authenticate: undefined }));
  return {
    registries: [
      ...named.flatMap(({ url, name }) => indexesAt(url, login(name))),
      ...indexesAt(replaced ?? (await defaultIndex(ask, ['uv', 'pip', 'install']))),
      ...indexesAt([...(extra ?? []), ...variables.map(([, value]) => value)].join(' ')),
    ],
    env: Object.fromEntries(variables.map(([name, value]) => [name, withoutCredential(value)])),
    files: { '/etc/uv/uv.toml': withoutCredential(stringify({ 'index-url': main, 'extra-index-url': extra, index })) },
  };
};
