import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { BareRepository } from '../../github/git/bare.js';
import { changesBetween, editTree, listFiles } from '../../github/git/trees.js';
import { type Call, type Exit, printed } from './call.js';

function put(path: string, content: string | Buffer): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
}

const treeOf = (store: BareRepository, oid: string) => (store.typeOf(oid) === 'commit' ? store.commit(oid).tree : oid);
const filesOf = (store: BareRepository, oid: string) => listFiles(store, treeOf(store, oid));

function init(folder: string, bare: boolean): void {
  for (const inner of ['objects/info', 'refs']) mkdirSync(join(folder, inner), { recursive: true });
  writeFileSync(join(folder, 'HEAD'), 'ref: refs/heads/work\n');
  writeFileSync(join(folder, 'config'), `[core]\nbare = ${bare}\n`);
}

const ONE_FILE =
  /^commit \S+\nmark :1\ncommitter (.*)\ndata \d+\n(.*\n)\nM 100644 inline (.*)\ndata \d+\n([^]*)\nget-mark/;

/** By its exact words, with `@` for an object's id. What returns nothing is left to git itself. */
const COMMANDS: Record<string, (call: Call, ...oids: string[]) => string | undefined> = {
  'init --quiet --bare --template=': ({ cwd }) => (init(cwd, true), ''),
  'init --quiet --template= --initial-branch=work': ({ cwd }) => (init(join(cwd, '.git'), false), ''),
  'config user.name agent': ({ cwd }) => (appendFileSync(join(cwd, '.git/config'), '[user]\nname = agent\n'), ''),
  'config user.email agent@localhost': ({ cwd }) => (
    appendFileSync(join(cwd, '.git/config'), '[user]\nemail = agent@localhost\n'),
    ''
  ),
  'reset --quiet --hard @': ({ cwd, store }, commit) => {
    if (!/checkout-\d+$/.test(cwd)) return undefined;
    for (const { path, sha } of filesOf(store, commit)) put(join(cwd, path), store.blob(sha));
    put(join(cwd, '.git/refs/heads/work'), `${commit}\n`);
    return '';
  },
  'rev-parse --verify @^{tree}': ({ store }, commit) => treeOf(store, commit),
  'rev-parse @^@': ({ store }, commit) => store.commit(commit).parents.join('\n'),
  'rev-parse --path-format=absolute --git-path objects': ({ store }) => join(store.directory, 'objects'),
  'ls-tree -r -l -z @': ({ store }, commit) =>
    filesOf(store, commit)
      .map(({ mode, sha, path }) => `${mode} blob ${sha} ${store.blob(sha).length}\t${path}\0`)
      .join(''),
  'diff-tree -r -z --no-renames --name-only @ @': ({ store }, from, to) =>
    changesBetween(store, treeOf(store, from), treeOf(store, to))
      .map(({ path }) => `${path}\0`)
      .join(''),
  'hash-object -w --stdin': ({ store, input }) => store.write('blob', Buffer.from(input)),
  'cat-file --batch=': ({ store, args, input }) =>
    input
      .split('\n')
      .map((oid) => `${args[1]!.slice('--batch='.length).replace('%(objectname)', oid)}\n${store.blob(oid)}\n`)
      .join(''),
  'fast-import --quiet': ({ store, input }) => {
    const [, who, message, name, content] = ONE_FILE.exec(input) ?? [];
    if (!name) return undefined;
    const tree = editTree(store, undefined, { [name]: content! });
    return store.write('commit', Buffer.from(`tree ${tree}\nauthor ${who}\ncommitter ${who}\n\n${message}`));
  },
};

/** The git commands that only read and write objects, or make an empty repository. */
export function plumbing(call: Call): Exit | undefined {
  const words = call.args.join(' ').replace(/(?<=--batch=)[\w-]+%\(objectname\)$/, '');
  const oids = words.match(/\b[0-9a-f]{40}\b/g) ?? [];
  if (!oids.every((oid) => call.store.typeOf(oid))) return undefined;
  const output = COMMANDS[words.replace(/\b[0-9a-f]{40}\b/g, '@')]?.(call, ...oids);
  return output === undefined ? undefined : printed(output);
}
