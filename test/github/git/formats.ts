export const TREE_MODE = '40000';
export const SUBMODULE_MODE = '160000';

export interface TreeEntry {
  mode: string;
  name: string;
  sha: string;
}

export interface Signature {
  name: string;
  email: string;
  time: number;
}

export interface Commit {
  sha: string;
  tree: string;
  parents: string[];
  author: Signature;
  committer: Signature;
  /** Without the final newline, as GitHub gives it. */
  message: string;
}

export const typeOfEntry = ({ mode }: { mode: string }) =>
  mode === TREE_MODE ? 'tree' : mode === SUBMODULE_MODE ? 'commit' : 'blob';

export const headline = (commit: Commit) => commit.message.replace(/\n[^]*/, '');

export function parseTree(content: Buffer): TreeEntry[] {
  const entries = [];
  for (let start = 0; start < content.length;) {
    const space = content.indexOf(' ', start);
    const end = content.indexOf(0, space);
    entries.push({
      mode: content.toString('latin1', start, space),
      name: content.toString('utf8', space + 1, end),
      sha: content.toString('hex', end + 1, end + 21),
    });
    start = end + 21;
  }
  return entries;
}

export function formatTree(entries: TreeEntry[]): Buffer {
  const sortKey = ({ mode, name }: TreeEntry) => Buffer.from(mode === TREE_MODE ? `${name}/` : name);
  const sorted = entries.toSorted((a, b) => sortKey(a).compare(sortKey(b)));
  return Buffer.concat(
    sorted.flatMap(({ mode, name, sha }) => [Buffer.from(`${mode} ${name}\0`), Buffer.from(sha, 'hex')]),
  );
}

export function parseCommit(sha: string, text: string): Commit {
  const end = `${text}\n\n`.indexOf('\n\n');
  const lines = text.slice(0, end).split('\n');
  const values = (key: string) =>
    lines.filter((line) => line.startsWith(`${key} `)).map((line) => line.slice(key.length + 1));
  const signature = (key: string): Signature => {
    const [, name = '', email = '', seconds = 0] = /^(.*?) ?<(.*)> (\d+)/.exec(values(key)[0] ?? '') ?? [];
    return { name, email, time: Number(seconds) * 1000 };
  };
  return {
    sha,
    tree: values('tree').join(),
    parents: values('parent'),
    author: signature('author'),
    committer: signature('committer'),
    message: text.slice(end + 2).trimEnd(),
  };
}

export function formatCommit({ tree, parents, author, committer, message }: Omit<Commit, 'sha'>): string {
  const sign = ({ name, email, time }: Signature) => `${name} <${email}> ${Math.floor(time / 1000)} +0000`;
  const headers = [
    `tree ${tree}`,
    ...parents.map((sha) => `parent ${sha}`),
    `author ${sign(author)}`,
    `committer ${sign(committer)}`,
  ];
  return `${headers.join('\n')}\n\n${message.trimEnd()}\n`;
}
