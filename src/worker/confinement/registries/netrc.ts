import { join } from 'node:path';
import { homeOf, textOf, type Machine } from '../machine.js';
import { basic, type Registry } from './registry.js';

/** Gives registries with no credential the one that `.netrc` has for their host, as pip, uv and Go would. */
export function withNetrc(registries: readonly Registry[], machine: Machine): Registry[] {
  const text = textOf(machine.NETRC ?? join(homeOf(machine), '.netrc')).replace(/^\s*#.*/gm, '');
  const logins = text.split(/(?:^|\s)(?=machine\s|default\s)/).map((entry) => {
    const pairs = [...entry.matchAll(/(machine|login|password)\s+(?:"([^"]*)"|(\S+))/g)];
    return new Map(pairs.map(([, key, quoted, bare]) => [key, quoted ?? bare]));
  });
  return registries.map((registry) => {
    const login = logins.find((entry) => entry.get('machine') === registry.url.hostname);
    if (registry.authorization || !login) return registry;
    return { ...registry, authorization: basic(login.get('login') ?? '', login.get('password') ?? '') };
  });
}
