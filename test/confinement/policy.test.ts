import { expect, test } from 'vitest';
import { refusalNote } from '../../src/core/work/verdict.js';
import { hostList } from '../../src/worker/confinement/network/hosts.js';
import { Policy } from '../../src/worker/confinement/network/policy.js';
import { registriesAt } from '../../src/worker/confinement/registries/registry.js';

const policyFor = (hosts: string[] = []) =>
  new Policy(hostList(hosts), [
    ...registriesAt('https://registry.test/npm', { authorization: 'outer' }),
    ...registriesAt('https://registry.test/npm/team', { authorization: 'inner' }),
  ]);

test.each([
  ['A.test', 'a.test', 443, true],
  ['a.test', 'a.test', 22, false],
  ['a.test', 'b.a.test', 443, false],
  ['a.test:22', 'a.test', 22, true],
  ['a.test:22', 'a.test', 443, false],
  ['*.a.test', 'c.b.a.test', 80, true],
  ['*.a.test', 'a.test', 80, false],
  ['*.a.test', 'nota.test', 80, false],
  ['[::1]:8080', '::1', 8080, true],
  ['a.test', 'registry.test', 443, true],
  ['a.test', 'registry.test', 80, false],
])('with %s listed, %s on port %i is allowed: %s', (entry, name, port, allowed) => {
  expect(policyFor([entry]).allows({ name, port })).toBe(allowed);
});

test.each([
  ['GET', 'https://registry.test/npm/@a%2fb', 'outer'],
  ['HEAD', 'https://registry.test/npm/team/a', 'inner'],
  ['PUT', 'https://registry.test/npm/a', undefined],
  ['GET', 'https://registry.test/npm-admin', undefined],
  ['GET', 'https://registry.test/npm/../admin', undefined],
  ['GET', 'https://registry.test/npm/..%2fadmin', undefined],
  ['GET', 'https://registry.test/npm/..;/admin', undefined],
  ['GET', 'http://registry.test:443/npm/a', undefined],
])('%s %s earns the credential %s', (method, address, authorization) => {
  expect(policyFor().authorizationFor(method, new URL(address))).toBe(authorization);
});

test("a registry's links open its file host, but lend it no credential and never open this machine", () => {
  const policy = policyFor();
  const links = ['/files/a.whl#sha256=1', 'https://files.test/a.whl', 'http://127.0.0.9/', 'http://localhost/'];
  policy.learn(new URL('https://registry.test/npm/a/'), links);
  expect(policy.authorizationFor('GET', new URL('https://registry.test/files/a.whl'))).toBe('outer');
  expect(policy.authorizationFor('GET', new URL('https://files.test/a.whl'))).toBeUndefined();
  expect(policy.allows({ name: 'files.test', port: 443 })).toBe(true);
  expect(['127.0.0.9', 'localhost'].filter((name) => policy.allows({ name, port: 80 }))).toEqual([]);
});

test('refusals are named once, as `engine.hosts` takes them, and cannot mark up or flood a report', () => {
  const policy = policyFor();
  for (const port of [443, 80, 8443]) policy.noteRefusal({ name: 'a.test', port });
  policy.noteRefusal({ name: '`b`.test', port: 443 });
  expect(refusalNote({ refusedHosts: [...policy.refused] })).toBe(
    ' (confinement refused `a.test`, `a.test:8443`; `engine.hosts` allows more)',
  );
  for (let port = 2000; port < 2100; port++) policy.noteRefusal({ name: 'a.test', port });
  expect(policy.refused.size).toBe(20);
});
