import { generateKeyPairSync, verify, type KeyObject } from 'node:crypto';
import { Refusal } from './refusal.js';

/** Slow to generate, so the servers in one process share it. */
let keys: { publicKey: KeyObject; privateKey: KeyObject } | undefined;
const keyPair = () => (keys ??= generateKeyPairSync('rsa', { modulusLength: 2048 }));

export class App {
  readonly id = 4242;
  readonly clientId = 'Iv23liLocalGitHubApp';
  readonly slug = 'acme-automation';
  readonly login = `${this.slug}[bot]`;
  readonly installationId = 777;

  /** PKCS #1, as GitHub hands it out. */
  get privateKey(): string {
    return keyPair().privateKey.export({ type: 'pkcs1', format: 'pem' }).toString();
  }

  /** Judges by real time: the signer knows nothing of the test's clock. */
  verifyJwt(jwt: string): void {
    const [header = '', payload = '', signature = ''] = jwt.split('.');
    const signed = Buffer.from(`${header}.${payload}`);
    if (
      decode(header).alg !== 'RS256' ||
      !verify('sha256', signed, keyPair().publicKey, Buffer.from(signature, 'base64url'))
    ) {
      throw new Refusal(401, 'A JSON web token could not be decoded');
    }
    const { iss, iat, exp } = decode(payload);
    const now = Date.now() / 1000;
    if (![String(this.id), this.clientId].includes(String(iss))) throw new Refusal(404, 'Integration not found');
    if (typeof iat !== 'number' || iat > now + 60) {
      throw new Refusal(
        401,
        "'Issued at' claim ('iat') must be an Integer representing the time that the assertion was issued",
      );
    }
    if (typeof exp !== 'number' || exp <= now) {
      throw new Refusal(
        401,
        "'Expiration time' claim ('exp') must be a numeric value representing the future time at which the assertion expires",
      );
    }
    if (exp > now + 600) throw new Refusal(401, "'Expiration time' claim ('exp') is too far in the future");
  }
}

function decode(part: string): Record<string, unknown> {
  try {
    return { ...(JSON.parse(Buffer.from(part, 'base64url').toString()) as object) };
  } catch {
    return {};
  }
}
