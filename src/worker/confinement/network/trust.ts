import { rootCertificates } from 'node:tls';
import { textOf, type Machine } from '../machine.js';

/** These replace a tool's roots. */
const BUNDLE_VARIABLES = [
  ...['SSL_CERT_FILE', 'REQUESTS_CA_BUNDLE', 'CURL_CA_BUNDLE'],
  ...['PIP_CERT', 'CARGO_HTTP_CAINFO', 'GIT_SSL_CAINFO'],
];
export const CERTIFICATE_VARIABLES: readonly string[] = [...BUNDLE_VARIABLES, 'NODE_EXTRA_CA_CERTS'];

const SYSTEM_BUNDLES = ['/etc/ssl/certs/ca-certificates.crt', '/etc/pki/tls/certs/ca-bundle.crt', '/etc/ssl/cert.pem'];
const BUNDLE = '/run/plate/certificates.pem';
const EXTRAS = '/run/plate/extra-certificates.pem';

/** Only the certificates: a PEM file may hold a private key too. */
const certificatesIn = (files: readonly string[]): string[] => [
  ...new Set(files.flatMap((file) => textOf(file).match(/-+BEGIN CERTIFICATE-+[^-]+-+END CERTIFICATE-+/g) ?? [])),
];

export interface Trust {
  roots: string[];
  /** What the machine's variables and package managers add. */
  extras: string[];
}

export function trustOf(machine: Machine, files: readonly string[]): Trust {
  const system = certificatesIn(SYSTEM_BUNDLES);
  return {
    roots: system.length > 0 ? system : [...rootCertificates],
    extras: certificatesIn([...CERTIFICATE_VARIABLES.flatMap((name) => machine[name] ?? []), ...files]),
  };
}

/** Makes a sandbox's tools trust the same. With nothing to add, their own defaults stand. */
export function trustInside({ roots, extras }: Trust): { env: Record<string, string>; files: Record<string, string> } {
  if (extras.length === 0) return { env: {}, files: {} };
  // Node parses its extra file at every start, so what it has built in is left out.
  const builtIn = new Set(rootCertificates.map((pem) => pem.replace(/\s/g, '')));
  const forNode = extras.filter((pem) => !builtIn.has(pem.replace(/\s/g, '')));
  return {
    env: { ...Object.fromEntries(BUNDLE_VARIABLES.map((name) => [name, BUNDLE])), NODE_EXTRA_CA_CERTS: EXTRAS },
    files: { [BUNDLE]: `${[...new Set([...roots, ...extras])].join('\n')}\n`, [EXTRAS]: `${forNode.join('\n')}\n` },
  };
}
