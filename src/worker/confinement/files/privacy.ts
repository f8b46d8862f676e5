import { existsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { homeOf, type Machine } from '../machine.js';
import { isWithin, realPathOf } from './paths.js';

/** The folders that no PATH entry may bring into view. */
export interface Privacy {
  home: string;
  /** The home and temporary folders, which may be shown in part, and the work folders, which may not. */
  folders: string[];
  /** In the user's clone, or the runner's work or temporary folder. */
  isWork(path: string): boolean;
  /** Showing this whole would show one of `folders`. */
  isTooWide(path: string): boolean;
}

const real = (path: string): string => realPathOf(path) ?? resolve(path);

function cloneAround(folder: string): string | undefined {
  if (existsSync(join(folder, '.git'))) return folder;
  return folder === dirname(folder) ? undefined : cloneAround(dirname(folder));
}

export function privacyOf(machine: Machine, clone: string): Privacy {
  const home = real(homeOf(machine));
  const shared = [home, real(tmpdir()), '/tmp', '/run', '/var', '/etc'];
  const work = [cloneAround(real(clone)), machine.GITHUB_WORKSPACE, machine.RUNNER_WORKSPACE, machine.RUNNER_TEMP]
    .flatMap((folder) => (folder ? [real(folder)] : []))
    // A home kept in git still holds the toolchain.
    .filter((folder) => !isWithin(home, folder));
  const folders = [...shared, ...work];
  return {
    home,
    folders,
    isWork: (path) => work.some((folder) => isWithin(path, folder) || isWithin(real(path), folder)),
    isTooWide: (path) => folders.some((folder) => isWithin(folder, real(path))),
  };
}
