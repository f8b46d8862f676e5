import { randomUUID } from 'node:crypto';
import { mkdtemp, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { File, Files } from '../core/proof/files.js';
import { git, gitPaths } from './git.js';

const LARGEST_FILE = 1024 * 1024;
const MOST_READ = 64 * 1024 * 1024;

/** Reads a repository's trees and commits variations of them, in a repository of its own that borrows its objects. */
export class Variants {
  private readonly sizes = new Map<string, number>();
  private readonly texts = new Map<string, string>();
  private bytes = 0;

  private constructor(readonly folder: string) {}

  static async open(source: string, scratch: string): Promise<Variants> {
    const folder = await mkdtemp(join(scratch, 'variants-'));
    await git(folder, ['init', '--quiet', '--bare', '--template=']);
    const objects = await git(source, ['rev-parse', '--path-format=absolute', '--git-path', 'objects']);
    await writeFile(join(folder, 'objects/info/alternates'), objects);
    return new Variants(folder);
  }

  treeOf(commit: string): Promise<string> {
    return git(this.folder, ['rev-parse', '--verify', `${commit}^{tree}`]);
  }

  /** A commit's files, with no text yet. */
  async list(commit: string): Promise<Files> {
    const entries = await gitPaths(this.folder, ['ls-tree', '-r', '-l', '-z', commit]);
    return new Map(
      entries.map((entry): [string, File] => {
        const tab = entry.indexOf('\t');
        const [mode = '', , oid = '', size] = entry.slice(0, tab).split(/ +/);
        if (mode.startsWith('100')) this.sizes.set(oid, Number(size));
        return [entry.slice(tab + 1), { mode, oid }];
      }),
    );
  }

  /** Adds the text of the wanted files, within limits on their size. */
  async read(files: Files, wanted: (path: string) => boolean): Promise<Files> {
    const oids = new Set<string>();
    for (const [path, { oid = '' }] of files) {
      const size = this.sizes.get(oid) ?? Infinity;
      if (this.texts.has(oid) || size > LARGEST_FILE || this.bytes + size > MOST_READ || !wanted(path)) continue;
      oids.add(oid);
      this.bytes += size;
    }
    if (oids.size > 0) {
      const mark = randomUUID();
      const output = await git(this.folder, ['cat-file', `--batch=${mark}%(objectname)`], {
        input: [...oids].join('\n'),
      });
      for (const part of `\n${output}`.split(`\n${mark}`).slice(1)) {
        const end = part.indexOf('\n');
        this.texts.set(part.slice(0, end), part.slice(end + 1));
      }
    }
    return new Map([...files].map(([path, file]) => [path, { ...file, text: this.texts.get(file.oid ?? '') }]));
  }

  /** A commit of exactly these files. */
  async commit(files: Files, parent: string): Promise<string> {
    const entries: string[] = [];
    for (const [path, { mode, oid, text = '' }] of files) {
      const blob = oid ?? (await git(this.folder, ['hash-object', '-w', '--stdin'], { input: text }));
      entries.push(`${mode} ${blob}\t${path}\0`);
    }
    await git(this.folder, ['read-tree', '--empty']);
    await git(this.folder, ['update-index', '--add', '--replace', '-z', '--index-info'], { input: entries.join('') });
    return git(this.folder, ['commit-tree', await git(this.folder, ['write-tree']), '-p', parent, '-m', 'Variant']);
  }
}
