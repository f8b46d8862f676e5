import { edited, type Files, type Language, languageOf, textOf } from './files.js';
import type { SuiteRun } from './run.js';
import type { Declared } from './source/declared.js';

/** A failure planted at the start of a test. If the runner reports it, that test runs. */
export interface Wire {
  test: Declared;
  /** Plant it in a copy of the test's file, to see whether a new file beside it would run. */
  copy?: boolean;
}

/** Each builds its message as it runs, so that a runner which quotes the source does not show it. */
const PLANTS: Record<Language, (id: number) => string> = {
  js: (id) => `if (Date.now()) throw new Error(['plate-wire', ${id}, ''].join(':'));`,
  python: (id) => `assert False, "plate-wire:%d:" % ${id}; `,
  go: (id) => `if true { panic("plate-wire:" + "${id}:") };`,
  rust: (id) => `if true { panic!("plate-wire:{}:", ${id}); }`,
  java: (id) => `if (true) throw new AssertionError("plate-wire:" + ${id} + ":");`,
};

function plant(text: string, { file, entry, body }: Declared, id: number): string {
  const language = languageOf(file);
  if (!entry || !language) return text;
  let code = PLANTS[language](id);
  if (entry.expression) code = `(() => { ${code} return false; })() || `;
  // Python allows no compound statement after a semicolon.
  if (language === 'python' && body[0]?.indent) code += `\n${text.slice(entry.at - body[0].indent, entry.at)}`;
  return text.slice(0, entry.at) + code + text.slice(entry.at);
}

/** Two copies of a Go, Rust or Java file would clash. */
export function canCopy({ file }: Declared): boolean {
  return languageOf(file) === 'js' || languageOf(file) === 'python';
}

export function wired(files: Files, wires: readonly Wire[]): Files {
  const texts = new Map<string, string>();
  // From the end, so that offsets stay true.
  const ordered = [...wires.entries()].sort(([, a], [, b]) => (b.test.entry?.at ?? 0) - (a.test.entry?.at ?? 0));
  for (const [id, { test, copy }] of ordered) {
    const path = copy ? test.file.replace(/(^|\/)(test[_-])?([^/]*)$/, '$1$2probe_$3') : test.file;
    texts.set(path, plant(texts.get(path) ?? textOf(files, test.file), test, id));
  }
  return edited(files, [...texts]);
}

export function firedIn({ output, report = '' }: SuiteRun, wires: readonly Wire[]): Wire[] {
  return [...(output + report).matchAll(/plate-wire:(\d+):/g)].flatMap(([, id]) => wires[Number(id)] ?? []);
}
