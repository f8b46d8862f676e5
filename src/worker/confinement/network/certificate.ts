import { randomUUID } from 'node:crypto';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { isIP } from 'node:net';
import { join } from 'node:path';
import { Failure } from '../../../core/failure.js';
import { runProcess } from '../../process.js';
import { findProgram, variablesMatching, type Machine } from '../machine.js';

/** A server's identity and the authority that vouches for it, in PEM. The authority's key no longer exists. */
export interface Certificate {
  authority: string;
  cert: string;
  key: string;
}

/** Python 3.13 insists on the key usage and key identifiers. */
const config = (names: readonly string[]): string => `
[req]
distinguished_name = name
[name]
[authority]
basicConstraints = critical, CA:TRUE, pathlen:0
keyUsage = critical, keyCertSign
subjectKeyIdentifier = hash
[server]
basicConstraints = critical, CA:FALSE
keyUsage = critical, digitalSignature
extendedKeyUsage = serverAuth
authorityKeyIdentifier = keyid
subjectAltName = ${names.map((name) => `${isIP(name) ? 'IP' : 'DNS'}:${name}`).join(', ')}
`;

/** Issues a certificate for `names` under a new authority, working in a folder under `parent`. */
export async function issueCertificate(
  names: readonly string[],
  machine: Machine,
  parent: string,
): Promise<Certificate> {
  const fix = 'Install or repair it, for example with `sudo apt-get install openssl`.';
  const need = 'Keeping a registry credential out of the sandbox needs `openssl`';
  const openssl = findProgram('openssl', machine);
  if (!openssl) throw new Failure('unavailable', `${need}, which is not on PATH.`, fix);
  const cwd = mkdtempSync(join(parent, 'certificate-'));
  const request = 'req -config config -nodes -newkey ec -pkeyopt ec_paramgen_curve:prime256v1';
  const steps = [
    `${request} -x509 -days 30 -extensions authority -subj /CN=plate-${randomUUID()} -keyout signer -out authority`,
    `${request} -subj /CN=plate-gateway -keyout key -out request`,
    'x509 -req -in request -days 30 -CA authority -CAkey signer -set_serial 1 -extfile config -extensions server -out cert',
  ];
  try {
    writeFileSync(join(cwd, 'config'), config(names));
    for (const step of steps) {
      const env = variablesMatching(/^PATH$/, machine);
      const exit = await runProcess({
        argv: [openssl, ...step.split(' ')],
        cwd,
        env,
        signal: AbortSignal.timeout(30_000),
      });
      if (exit.code !== 0) throw new Failure('unavailable', `${need}, which failed: "${exit.output.trim()}".`, fix);
    }
    const read = (name: string): string => readFileSync(join(cwd, name), 'utf8');
    return { authority: read('authority'), cert: read('cert'), key: read('key') };
  } finally {
    rmSync(cwd, { recursive: true });
  }
}
