import { Failure } from '../core/failure.js';
import { MINUTE } from '../core/time.js';
import { absentOn, type Address, GitHub } from './client.js';

/** An installation token lasts an hour, and a cycle may last longer. */
const RENEW_AFTER = 50 * MINUTE;

async function mint(address: Address, id: string, privateKey: string): Promise<string> {
  const { default: signJwt } = await import('universal-github-app-jwt');
  const jwt = await signJwt({ id, privateKey }).catch(() => {
    throw new Failure('input', 'Input `app-key` is not a private key.', "Allowed: the whole of the App's .pem file.");
  });
  const { rest, here } = new GitHub(address, () => Promise.resolve(jwt.token));
  const installation = await rest.apps.getRepoInstallation(here).catch(absentOn(401, 404));
  if (!installation) {
    throw new Failure(
      'input',
      'Inputs `app-id` and `app-key` do not name an App that is installed here.',
      'Check both, and install the App on this repository.',
    );
  }
  const { data } = await rest.apps.createInstallationAccessToken({
    installation_id: installation.data.id,
    repositories: [here.repo],
  });
  return data.token;
}

/** Gives a live token of a GitHub App, for this repository only. `minted` hears of each new one, so that it can be masked. */
export function appTokens(
  address: Address,
  id: string,
  privateKey: string,
  minted: (token: string) => void,
): () => Promise<string> {
  let current: { token: Promise<string>; at: number } | undefined;
  return () => {
    // Requests that start together share one token. A failure is not kept.
    if (!current || Date.now() - current.at > RENEW_AFTER) {
      current = { at: Date.now(), token: mint(address, id, privateKey) };
      current.token.then(minted, () => (current = undefined));
    }
    return current.token;
  };
}
