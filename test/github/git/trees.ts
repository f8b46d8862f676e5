import type { BareRepository } from './bare.js';
import { TREE_MODE, type TreeEntry } from './formats.js';

/** New contents by path. `null` deletes a file. */
export type FileEdits = Record<string, string | Uint8Array | null>;

export type Leaf = Omit<TreeEntry, 'name'>;

export interface Change {
  path: string;
  before?: Leaf;
  after?: Leaf;
}

export const subtree = (entry: Leaf | undefined) => (entry?.mode === TREE_MODE ? entry.sha : undefined);

export const sameEntry = (a: Leaf | undefined, b: Leaf | undefined) => a?.sha === b?.sha && a?.mode === b?.mode;

export function entriesOf(git: BareRepository, tree: string | undefined): Map<string, TreeEntry> {
  return new Map((tree ? git.tree(tree) : []).map((entry) => [entry.name, entry]));
}

/** The empty path names the tree itself. */
export function findEntry(git: BareRepository, tree: string, path: string): TreeEntry | undefined {
  let entry: TreeEntry | undefined = { mode: TREE_MODE, name: '', sha: tree };
  for (const name of path.split('/').filter(Boolean)) entry = entriesOf(git, subtree(entry)).get(name);
  return entry;
}

export function readFile(git: BareRepository, tree: string, path: string): Buffer | undefined {
  const entry = findEntry(git, tree, path);
  return entry && git.typeOf(entry.sha) === 'blob' ? git.blob(entry.sha) : undefined;
}

export function listFiles(git: BareRepository, tree: string): (Leaf & { path: string })[] {
  return changesBetween(git, undefined, tree).flatMap(({ path, after }) => (after ? { path, ...after } : []));
}

/** The files that differ, with a rename as a deletion and an addition. */
export function changesBetween(
  git: BareRepository,
  from: string | undefined,
  to: string | undefined,
  prefix = '',
): Change[] {
  if (from === to) return [];
  const [older, newer] = [entriesOf(git, from), entriesOf(git, to)];
  return [...new Set([...older.keys(), ...newer.keys()])].sort().flatMap((name) => {
    const entries = [older.get(name), newer.get(name)];
    const [before, after] = entries.map((entry) => (subtree(entry) ? undefined : entry));
    const below = changesBetween(git, subtree(entries[0]), subtree(entries[1]), `${prefix}${name}/`);
    return sameEntry(before, after) ? below : [{ path: prefix + name, before, after }, ...below];
  });
}

export function editTree(git: BareRepository, tree: string | undefined, edits: FileEdits): string {
  const entries = entriesOf(git, tree);
  const folders = new Map<string, FileEdits>();
  for (const [path, content] of Object.entries(edits)) {
    const [name, ...rest] = path.split('/') as [string, ...string[]];
    if (['', '.', '..', '.git'].includes(name)) throw new Error(`"${path}" is not a path that git can store.`);
    if (rest.length > 0) {
      folders.set(name, Object.assign(folders.get(name) ?? {}, { [rest.join('/')]: content }));
    } else if (content === null) {
      entries.delete(name);
    } else {
      const mode = entries.get(name)?.mode === '100755' ? '100755' : '100644';
      entries.set(name, { mode, name, sha: git.write('blob', Buffer.from(content)) });
    }
  }
  for (const [name, inner] of folders) {
    const sha = editTree(git, subtree(entries.get(name)), inner);
    if (git.tree(sha).length > 0) entries.set(name, { mode: TREE_MODE, name, sha });
    else if (subtree(entries.get(name))) entries.delete(name);
  }
  return git.writeTree([...entries.values()]);
}
