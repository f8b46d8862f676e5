import { registriesAt, withoutCredential, type Manager } from './registry.js';

const SETTINGS = ['GOPROXY', 'GOSUMDB', 'GONOSUMDB', 'GONOPROXY', 'GOPRIVATE'];

/** Go's module proxies and checksum database. Modules that it fetches `direct` need their host in `engine.hosts`. */
export const go: Manager = async ({ ask }) => {
  const answer = await ask(['go', 'env', '-json', ...SETTINGS]);
  if (!answer) return {};
  const settings = JSON.parse(answer) as Record<string, string>;
  // GOSUMDB is `name`, `name+key` or `name+key address`.
  const database = settings.GOSUMDB?.split(' ').at(-1)?.split('+')[0] ?? '';
  const addresses = [...(settings.GOPROXY ?? '').split(/[,|]/), database]
    .filter((address) => !['', 'direct', 'off'].includes(address))
    .map((address) => (address.includes('://') ? address : `https://${address}`));
  return {
    registries: addresses.flatMap((address) => registriesAt(address)),
    env: Object.fromEntries(Object.entries(settings).map(([name, value]) => [name, withoutCredential(value)])),
  };
};
