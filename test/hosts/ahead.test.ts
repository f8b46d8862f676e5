import { expect, test, vi } from 'vitest';
import { addressOf, askAhead, signIn } from '../../src/app/access.js';
import { readRepository } from '../../src/github/repository.js';
import { start } from '../github/rig.js';

async function signedIn(token?) {
  const github = await start();
  const client = signIn(addressOf(github.environment(github.tokens.app)), token ?? github.tokens.app);
  return { client, queries: vi.spyOn(client, 'graphql') };
}

test('a query sent ahead serves the first reading, and no later one', async () => {
  const { client, queries } = await signedIn();
  await askAhead(client);
  expect(queries).toHaveBeenCalledTimes(1);
  const first = await readRepository(client);
  expect(queries).toHaveBeenCalledTimes(1);
  expect(await readRepository(client)).toEqual(first);
  expect(queries).toHaveBeenCalledTimes(2);
});

test('its failure waits for that reading', async () => {
  const { client, queries } = await signedIn('expired');
  await askAhead(client);
  await vi.waitUntil(() => queries.mock.settledResults[0]?.type === 'rejected');
  await expect(readRepository(client)).rejects.toThrow('GitHub rejected the token');
  expect(queries).toHaveBeenCalledTimes(1);
});

test('so does one that comes before any request has left', async () => {
  const { client } = await signedIn({ appId: '1', appKey: 'no key', minted() {} });
  await askAhead(client);
  await expect(readRepository(client)).rejects.toThrow('is not a private key');
});
