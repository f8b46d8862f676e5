import { existsSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { toolchainEnvironment } from '../environment.js';
import { entriesOf, pathOf, type Machine } from '../machine.js';
import { realPathOf } from './paths.js';
import type { Privacy } from './privacy.js';
import { SOFTWARE } from './system.js';

/** Installations that need more than the usual folders, each known by a file that it has. */
const LAYOUTS: Record<string, string[]> = {
  'pyvenv.cfg': ['pyvenv.cfg'],
  'conda-meta': ['ssl/cacert.pem', 'ssl/cert.pem', 'ssl/openssl.cnf', 'go', 'etc/fonts'],
  'pkg/tool': ['pkg', 'src', 'api', 'misc', 'go.env', 'VERSION'],
  'lib/modules': ['conf', 'jmods', 'release'],
  'bin/m2.conf': ['boot', 'conf/logging'],
  'bin/yarn.js': ['package.json'],
  'host/fxr': ['host', 'sdk', 'sdk-manifests', 'shared', 'packs', 'templates'],
  Cellar: ['Cellar', 'opt'],
  // pyenv, rbenv and nodenv.
  shims: ['shims', 'version', 'plugins', 'pyenv.d', 'rbenv.d', 'nodenv.d'],
};

/** rustup will not start unless it finds, or can make, `update-hashes`. */
const RUSTUP_PARTS = ['toolchains', 'settings.toml', 'update-hashes'];

const isProgram = (path: string): boolean => {
  const stats = statSync(path);
  return stats.isFile() && (stats.mode & 0o111) !== 0;
};

/**
 * What the programs on PATH need. An installation is shown by its parts and never whole, because credentials sit at
 * its top or in its `etc`: `.cargo/credentials.toml`, `etc/npmrc`, `pip.conf`, `.condarc`.
 */
export function toolchainPaths(machine: Machine, privacy: Privacy): string[] {
  const paths = new Set<string>();
  const prefixes = new Set<string>();

  function addInstallation(prefix: string): void {
    // Beside ~/bin and ~/.local/bin, `lib` and `share` are the user's own files: keyrings, for one.
    const personal = privacy.isTooWide(prefix) || basename(prefix) === '.local';
    if (personal || prefixes.has(prefix)) return;
    prefixes.add(prefix);
    const extras = Object.entries(LAYOUTS).flatMap(([sign, parts]) => (existsSync(join(prefix, sign)) ? parts : []));
    for (const part of [...entriesOf(prefix, SOFTWARE), ...extras.map((name) => join(prefix, name))]) paths.add(part);
    if (extras.includes('shims')) entriesOf(join(prefix, 'versions')).forEach(addInstallation);
    // A virtual environment's interpreter is a link into another installation.
    if (extras.includes('pyvenv.cfg')) addProgram(join(prefix, 'bin', 'python'));
  }

  function addSurroundings(folder: string): void {
    const packages = /^.*?\/node_modules(?=\/)/.exec(folder)?.[0];
    if (packages) paths.add(packages);
    else if (/^(s?bin|shims|libexec)$/.test(basename(folder))) addInstallation(dirname(folder));
    else if (existsSync(join(folder, 'host/fxr'))) addInstallation(folder);
  }

  function addProgram(path: string): void {
    const real = realPathOf(path);
    if (!real || !isProgram(real)) return;
    paths.add(path);
    addSurroundings(dirname(real));
  }

  const { JAVA_HOME, GOROOT, DOTNET_ROOT, RUSTUP_HOME } = toolchainEnvironment(machine);
  for (const folder of pathOf(machine)) {
    addSurroundings(folder);
    entriesOf(folder).forEach(addProgram);
  }
  addProgram(process.execPath);
  for (const prefix of [JAVA_HOME, GOROOT, DOTNET_ROOT]) if (prefix) addInstallation(prefix);
  if (RUSTUP_HOME) for (const part of RUSTUP_PARTS) paths.add(join(RUSTUP_HOME, part));
  return [...paths];
}
