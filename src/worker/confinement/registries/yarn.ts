import { join } from 'node:path';
import { parse } from 'yaml';
import { homeOf, textOf } from '../machine.js';
import { expanded } from './npm.js';
import { registriesAt, withoutCredential, type Manager } from './registry.js';
import { readSettings } from './settings-file.js';

interface Server {
  npmRegistryServer?: string;
  npmAuthToken?: string;
}

interface Yarnrc extends Server {
  npmScopes: Record<string, Server>;
  npmRegistries: Record<string, Server>;
}

/** Where Yarn departs from npm's settings: its own default registry, `.yarnrc`, and Yarn 2's `.yarnrc.yml`. */
export const yarn: Manager = async ({ machine, ask }) => {
  const answer = await ask(['yarn', 'config', 'get', 'registry']);
  // Yarn 1 prints its own default even when it would follow npm's setting, so only a chosen one is passed on.
  const chosen = answer && (machine.YARN_REGISTRY ?? textOf(join(homeOf(machine), '.yarnrc'))).includes(answer);
  const rc = readSettings<Yarnrc>(join(homeOf(machine), '.yarnrc.yml'), parse);
  const main = {
    npmRegistryServer: machine.YARN_NPM_REGISTRY_SERVER ?? rc.npmRegistryServer,
    npmAuthToken: machine.YARN_NPM_AUTH_TOKEN ?? rc.npmAuthToken,
  };
  const servers: Server[] = [
    main,
    ...Object.values(rc.npmScopes ?? {}),
    ...Object.entries(rc.npmRegistries ?? {}).map(([address, server]) => ({
      ...server,
      npmRegistryServer: address.replace(/^\/\//, 'https://'),
    })),
  ];
  return {
    registries: [
      ...registriesAt(answer),
      ...servers.flatMap(({ npmRegistryServer = '', npmAuthToken = '' }) => {
        const token = expanded(npmAuthToken, machine);
        return registriesAt(expanded(npmRegistryServer, machine), token ? { authorization: `Bearer ${token}` } : {});
      }),
    ],
    env: {
      ...(chosen && { YARN_REGISTRY: withoutCredential(answer) }),
      ...(main.npmRegistryServer && {
        YARN_NPM_REGISTRY_SERVER: withoutCredential(expanded(main.npmRegistryServer, machine)),
      }),
    },
  };
};
