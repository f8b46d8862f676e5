import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, isAbsolute, join } from 'node:path';

/** The engine's own environment. It holds secrets, so it is only ever picked from. */
export type Machine = Readonly<Record<string, string | undefined>>;

export const homeOf = (machine: Machine): string => machine.HOME ?? homedir();

export const configHomeOf = (machine: Machine): string => machine.XDG_CONFIG_HOME ?? join(homeOf(machine), '.config');

export const cargoHomeOf = (machine: Machine): string => machine.CARGO_HOME ?? join(homeOf(machine), '.cargo');

/** Relative entries are left out: they would find programs in whichever checkout a command runs. */
export const pathOf = (machine: Machine): string[] => [
  ...new Set((machine.PATH ?? '').split(delimiter).filter(isAbsolute)),
];

export const findProgram = (name: string, machine: Machine): string | undefined =>
  pathOf(machine)
    .map((folder) => join(folder, name))
    .find(existsSync);

export function variablesMatching(pattern: RegExp, machine: Machine): Record<string, string> {
  return Object.fromEntries(
    Object.entries(machine).filter(
      (entry): entry is [string, string] => pattern.test(entry[0]) && entry[1] !== undefined,
    ),
  );
}

/** A file that is missing or closed to us reads as empty. */
export function textOf(file: string): string {
  try {
    return readFileSync(file, 'utf8');
  } catch {
    return '';
  }
}

/** Full paths. A folder that is missing or closed to us lists as empty. */
export function entriesOf(folder: string, names = /./): string[] {
  try {
    return readdirSync(folder)
      .filter((name) => names.test(name))
      .map((name) => join(folder, name));
  } catch {
    return [];
  }
}
