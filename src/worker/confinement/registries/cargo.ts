import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { parse, stringify } from 'smol-toml';
import { cargoHomeOf, findProgram, variablesMatching } from '../machine.js';
import { registriesAt, withoutCredential, type Inquiry, type Manager, type Registry } from './registry.js';
import { readSettings } from './settings-file.js';

interface CargoSettings {
  source: Record<string, { registry?: string; 'replace-with'?: string }>;
  registries: Record<string, { index?: string; token?: string }>;
  http: { cainfo?: string };
}

/** A sparse index says in `config.json` where its crates are, perhaps as a template. */
const INDEX: Registry['index'] = {
  sample: 'config.json',
  isPage: (url) => url.pathname.endsWith('/config.json'),
  links: (page) => [...page.matchAll(/"dl":\s*"([^"]+)/g)].map(([, dl = '']) => dl.replace(/(\/[^/]*\{.*|\/)?$/, '/*')),
};

/** Cargo never prints its default index. We let it look for a crate through a proxy that only notes the host. */
async function defaultIndex({ folder, ask }: Inquiry): Promise<string | undefined> {
  let address: string | undefined;
  const proxy = createServer().on('connect', (request, socket) => {
    address = `https://${request.url ?? ''}`;
    socket.destroy();
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  const manifest = { package: { name: 'a', version: '0.0.0' }, lib: { path: 'a.rs' }, dependencies: { b: '1' } };
  writeFileSync(join(folder, 'Cargo.toml'), stringify({ ...manifest, workspace: {} }));
  await ask(['cargo', 'generate-lockfile'], {
    CARGO_HOME: join(folder, 'cargo'),
    CARGO_HTTP_PROXY: `http://127.0.0.1:${(proxy.address() as AddressInfo).port}`,
    CARGO_NET_RETRY: '0',
    no_proxy: '',
    NO_PROXY: '',
  });
  proxy.close();
  return address;
}

export const cargo: Manager = async (inquiry) => {
  const { machine } = inquiry;
  if (!findProgram('cargo', machine)) return {};
  const read = (name: string): Partial<CargoSettings> => ({
    ...readSettings<CargoSettings>(join(cargoHomeOf(machine), `${name}.toml`), parse),
    ...readSettings<CargoSettings>(join(cargoHomeOf(machine), name), parse),
  });
  const { source = {}, registries = {}, http } = read('config');
  const tokens = read('credentials').registries;
  const variable = (name: string, key: string): string | undefined =>
    machine[`CARGO_REGISTRIES_${name.toUpperCase().replaceAll('-', '_')}_${key}`];
  const fromVariables = Object.keys(variablesMatching(/^CARGO_REGISTRIES_.+_INDEX$/, machine)).map((name) =>
    name.slice('CARGO_REGISTRIES_'.length, -'_INDEX'.length).toLowerCase().replaceAll('_', '-'),
  );
  const named = [...new Set([...Object.keys(registries), ...fromVariables])].flatMap((name) => {
    const index = variable(name, 'INDEX') ?? registries[name]?.index;
    const token = variable(name, 'TOKEN') ?? tokens?.[name]?.token ?? registries[name]?.token;
    return index ? [{ name, index, token }] : [];
  });
  const at = (index?: string, authorization?: string): Registry[] =>
    registriesAt(index?.replace(/^sparse\+/, ''), { index: INDEX, authorization });
  // Cargo will not ask a registry that requires a token unless it has one. The gateway swaps this one for the real.
  const placeholder = { token: 'confined', 'credential-provider': 'cargo:token' };
  const inside = Object.fromEntries(
    named.map(({ name, index, token }) => [name, { index, ...(token && placeholder) }]),
  );
  return {
    registries: [
      ...named.flatMap(({ index, token }) => at(index, token)),
      ...Object.values(source).flatMap(({ registry }) => at(registry)),
      ...(source['crates-io']?.['replace-with'] ? [] : at(await defaultIndex(inquiry))),
    ],
    // Cargo reads `.cargo/config.toml` in every folder above the one it runs in.
    files: { '/.cargo/config.toml': withoutCredential(stringify({ source, registries: inside })) },
    authorities: [http?.cainfo ?? []].flat(),
  };
};
