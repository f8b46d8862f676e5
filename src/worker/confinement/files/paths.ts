import { lstatSync, readlinkSync, realpathSync } from 'node:fs';
import { basename, dirname, isAbsolute, join } from 'node:path';

/** Whether `path` is `folder` or lies in it. Both are absolute and normal. */
export const isWithin = (path: string, folder: string): boolean =>
  path === folder || path.startsWith(folder === '/' ? folder : `${folder}/`);

/** Undefined for a path that is missing, closed to us or a loop. */
export function realPathOf(path: string): string | undefined {
  try {
    return realpathSync.native(path);
  } catch {
    return undefined;
  }
}

/** Every symbolic link on the way to an existing path: where it really is, and what it says. */
export function linksTo(path: string): [string, string][] {
  if (realPathOf(path) === path) return [];
  const parent = dirname(path);
  const place = join(realpathSync.native(parent), basename(path));
  if (!lstatSync(place).isSymbolicLink()) return linksTo(parent);
  const target = readlinkSync(place);
  return [...linksTo(parent), [place, target], ...linksTo(isAbsolute(target) ? target : `${dirname(place)}/${target}`)];
}
