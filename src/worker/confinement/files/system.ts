import { entriesOf } from '../machine.js';

/** Programs, libraries and their data. Not `etc` or `src`, where a prefix keeps its npmrc and a container its app. */
export const SOFTWARE = /^(s?bin|lib(32|64|x32|exec)?|include|share|[\w.]+-(\w+-)?linux-\w+)$/;

const ETC = [
  /^(passwd|group|nsswitch\.conf|host\.conf|gai\.conf|protocols|services|shells)$/,
  /^(ld\.so\.(cache|conf|conf\.d)|ld-musl-.*\.path|alternatives|os-release|lsb-release|debian_version)$/,
  /^(localtime|timezone|locale\.alias|mime\.types|magic|terminfo|fonts|crypto-policies|ca-certificates)$/,
  /^(python[\d.]*|perl|php|java(-.*)?|mono|R|ImageMagick-\d+|chromium(\.d)?)$/,
];

const SINGLES = [
  ...['/etc/ssl/certs', '/etc/ssl/cert.pem', '/etc/ssl/openssl.cnf'],
  ...['/etc/pki/ca-trust', '/etc/pki/tls/certs', '/etc/pki/tls/cert.pem', '/etc/pki/tls/openssl.cnf'],
  ...['/etc/maven/m2.conf', '/etc/maven/logging'],
  // Runtimes size their thread pools by it.
  '/sys/devices/system/cpu',
];

/** What any program may expect of a Linux system. Some of it will not exist. */
export const systemPaths = (): string[] => [
  ...['/', '/usr', '/usr/local'].flatMap((prefix) => entriesOf(prefix, SOFTWARE)),
  ...ETC.flatMap((names) => entriesOf('/etc', names)),
  ...SINGLES,
];
