import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { openConfinement, type ConfinementOptions } from '../../../src/worker/confinement/index.js';
import { issueCertificate } from '../../../src/worker/confinement/network/certificate.js';
import { folderWith } from './folders.js';
import { serveFiles } from './server.js';

export const SYSTEM_PATH = `${dirname(process.execPath)}:/usr/bin:/bin`;

/**
 * The environment of a user whose home has `files`. Until those say otherwise, every package manager is set to an empty
 * loopback registry, so that no test can reach a real one.
 */
export async function machineWith(files: Record<string, string> = {}, variables: Record<string, string> = {}) {
  const { url } = await serveFiles(new Map());
  const HOME = folderWith({
    '.npmrc': `registry=${url}/\n`,
    '.yarnrc': `registry "${url}/"\n`,
    '.gemrc': `:sources:\n- ${url}/\n`,
    '.config/pip/pip.conf': `[global]\nindex-url = ${url}/\nextra-index-url =\nfind-links =\n`,
    '.config/uv/uv.toml': `index-url = "${url}/"\n`,
    '.config/go/env': `GOPROXY=${url}\nGOSUMDB=off\n`,
    '.cargo/config.toml': `source.crates-io.replace-with = "empty"\nsource.empty.registry = "sparse+${url}/"\n`,
    ...files,
  });
  return { HOME, PATH: SYSTEM_PATH, NPM_CONFIG_GLOBALCONFIG: join(HOME, 'global-npmrc'), ...variables };
}

/** A certificate for servers on 127.0.0.1 to 127.0.0.3, and the variable that makes a machine trust it. */
export async function privateAuthority() {
  const tls = await issueCertificate(['127.0.0.1', '127.0.0.2', '127.0.0.3'], { PATH: SYSTEM_PATH }, folderWith());
  return { tls, trusting: { SSL_CERT_FILE: join(folderWith({ 'ca.pem': tls.authority }), 'ca.pem') } };
}

/** A confinement as the worker uses it, and `sh` to run a script in a checkout that has `files`. */
export async function confine(options: ConfinementOptions = {}, files: Record<string, string> = {}) {
  const confinement = await openConfinement({ ...options, machine: options.machine ?? (await machineWith()) });
  const [checkout, home] = [folderWith(files), folderWith()];
  onTestFinished(() => confinement.close());
  const sh = (
    script: string,
    more: { ports?: number[]; readable?: string[]; env?: object; input?: string; signal?: AbortSignal } = {},
  ) =>
    confinement.runIn(
      [checkout, home],
      more.ports,
      more.readable,
    )({
      argv: ['sh', '-ec', script],
      cwd: checkout,
      env: { HOME: home, ...more.env },
      input: more.input,
      signal: more.signal ?? new AbortController().signal,
    });
  return { confinement, checkout, home, sh };
}
