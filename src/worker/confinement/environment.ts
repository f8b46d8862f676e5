import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { homeOf, pathOf, variablesMatching, type Machine } from './machine.js';

const LOCALE = /^(LANG|LANGUAGE|LC_(ALL|COLLATE|CTYPE|MESSAGES|MONETARY|NUMERIC|TIME)|TZ|CI)$/;
const TOOLCHAIN =
  /^(JAVA_HOME|GOROOT|GOTOOLCHAIN|DOTNET_ROOT|CONDA_PREFIX|LD_LIBRARY_PATH|PKG_CONFIG_PATH|RUSTUP_(TOOLCHAIN|AUTO_INSTALL)|(PY|RB|NOD)ENV_VERSION)$/;

/** Version managers look for their installs under HOME, which is about to change. */
const MANAGER_HOMES = { RUSTUP_HOME: '.rustup', PYENV_ROOT: '.pyenv', RBENV_ROOT: '.rbenv', NODENV_ROOT: '.nodenv' };

/** Of the variables given, those whose file or folder exists: the machine's own value, or else the default given. */
export function existingLocations(defaults: Record<string, string>, machine: Machine): Record<string, string> {
  const locations = Object.entries(defaults).map(([name, path]): [string, string] => [name, machine[name] ?? path]);
  return Object.fromEntries(locations.filter(([, path]) => existsSync(path)));
}

/** What keeps the machine's tools working in a cleared environment with a fresh HOME. None of it is secret. */
export function toolchainEnvironment(machine: Machine): Record<string, string> {
  const homes = Object.entries(MANAGER_HOMES).map(([name, folder]) => [name, join(homeOf(machine), folder)] as const);
  return {
    ...variablesMatching(LOCALE, machine),
    ...variablesMatching(TOOLCHAIN, machine),
    ...existingLocations(Object.fromEntries(homes), machine),
    PATH: pathOf(machine).join(delimiter),
  };
}
