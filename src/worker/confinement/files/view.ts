import { dirname, join, resolve } from 'node:path';
import { Failure } from '../../../core/failure.js';
import { isWithin, linksTo, realPathOf } from './paths.js';
import type { Privacy } from './privacy.js';

type Access = 'read' | 'write' | 'hidden folder' | 'hidden file';

/** The files of a sandbox. Every path is the same inside and out. */
export interface View {
  /** By real path. A deeper one overrides the one around it. */
  mounts: ReadonlyMap<string, Access>;
  /** The symbolic links that lead to them. */
  links: ReadonlyMap<string, string>;
}

function accessTo(path: string, mounts: View['mounts']): Access | undefined {
  return mounts.get(path) ?? (path === '/' ? undefined : accessTo(dirname(path), mounts));
}

const isShown = (path: string, mounts: View['mounts']): boolean => /read|write/.test(accessTo(path, mounts) ?? '');

/** Shows those of `paths` that exist and are not private. Private things that lie inside them are covered over. */
export function viewOf(paths: readonly string[], privacy: Privacy, secretFiles: readonly string[]): View {
  const mounts = new Map<string, Access>();
  const links = new Map<string, string>();
  const found = paths.flatMap((path) => {
    const real = realPathOf(path);
    return real && !privacy.folders.includes(real) && !privacy.isWork(real) ? [{ path, real }] : [];
  });
  for (const { path, real } of found.sort((a, b) => a.real.length - b.real.length)) {
    if (real === '/') continue;
    if (!isShown(real, mounts)) {
      mounts.set(real, 'read');
      for (const folder of privacy.folders) if (isWithin(folder, real)) mounts.set(folder, 'hidden folder');
    }
    for (const [place, target] of linksTo(path)) links.set(place, target);
  }
  for (const file of secretFiles.map(realPathOf)) if (file && isShown(file, mounts)) mounts.set(file, 'hidden file');
  return { mounts, links };
}

/** Adds what was asked for by name. */
export function widen(view: View, writable: readonly string[], readable: readonly string[], privacy: Privacy): View {
  const mounts = new Map(view.mounts);
  const links = new Map(view.links);
  const add = (name: string, access: Access): void => {
    const path = /^~(\/|$)/.test(name) ? join(privacy.home, name.slice(1)) : resolve(name);
    const real = realPathOf(path);
    const refuse = (reason: string, fix: string): Failure =>
      new Failure('input', `Confinement cannot show "${name}": ${reason}.`, access === 'read' ? fix : '');
    if (!real) throw refuse('it does not exist', 'Create it, or take it out of `engine.readable`.');
    if (privacy.isTooWide(real)) {
      throw refuse('it holds your home, your clone or a shared system folder', 'Name less in `engine.readable`.');
    }
    mounts.set(real, access);
    for (const [place, target] of linksTo(path)) links.set(place, target);
  };
  for (const name of readable) add(name, 'read');
  for (const name of writable) add(name, 'write');
  return { mounts, links };
}

const ARGUMENTS: Record<Access, (path: string) => string[]> = {
  read: (path) => ['--ro-bind-try', path, path],
  write: (path) => ['--bind', path, path],
  'hidden folder': (path) => ['--tmpfs', path],
  // An ordinary bind forbids devices, and a config file that cannot be opened is an error to some tools.
  'hidden file': (path) => ['--dev-bind', '/dev/null', path],
};

/** Bubblewrap's arguments for a view, outermost first. */
export function mountArguments({ mounts, links }: View): string[] {
  return [
    ...[...mounts].sort(([a], [b]) => a.length - b.length).flatMap(([path, access]) => ARGUMENTS[access](path)),
    ...[...links].flatMap(([place, target]) => (isShown(place, mounts) ? [] : ['--symlink', target, place])),
  ];
}
