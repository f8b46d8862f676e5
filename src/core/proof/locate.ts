import { fits, squash, withoutCase } from './names.js';
import type { Reported } from './run.js';
import type { Declared } from './source/declared.js';

export interface Located extends Reported {
  declared?: Declared;
}

/** Runners give a file from their own folder, or from the root of the disk. */
export function sameFile(a: string, b: string): boolean {
  return `/${a}`.endsWith(`/${b}`) || `/${b}`.endsWith(`/${a}`);
}

const nameOf = ({ path }: { path: string[] }): string => squash(path.at(-1) ?? '');

/** Finds each reported test's declaration, which gives its file and groups where the runner left them out. */
export function locate(tests: readonly Reported[], declarations: readonly Declared[]): Located[] {
  const byKey = new Map<string, Declared[]>();
  for (const declared of declarations) {
    // Jest and Mocha report a test's groups and name as one text.
    for (const key of new Set([nameOf(declared), squash(declared.path.join(''))]))
      byKey.set(key, [...(byKey.get(key) ?? []), declared]);
  }
  const templates = [...byKey].filter(([key]) => key.includes('\0') && /[^\0]/.test(key));
  const uses = new Map<Declared, number>();
  return tests.map((test) => {
    const name = test.path.at(-1);
    if (name === undefined) return test;
    const key = squash(name);
    const inFile = ({ file }: Declared): boolean => !test.file || sameFile(file, test.file);
    const named = byKey.get(key) ?? byKey.get(squash(withoutCase(name)));
    const options = named ?? templates.filter(([pattern]) => fits(pattern, key)).flatMap(([, found]) => found);
    const whole = squash(test.path.join(''));
    const rank = (option: Declared): number =>
      2 * Number(inFile(option)) + Number(fits(`\0${squash(option.path.join(''))}\0`, whole));
    // Tests that share a name take turns.
    const [declared] = options.toSorted((a, b) => rank(b) - rank(a) || (uses.get(a) ?? 0) - (uses.get(b) ?? 0));
    if (!declared) return test;
    uses.set(declared, (uses.get(declared) ?? 0) + 1);
    const joined = declared.path.length > 1 && key === squash(declared.path.join(''));
    const path = joined ? declared.path : test.path.length > 1 ? test.path : [...declared.path.slice(0, -1), name];
    return { ...test, path, file: declared.file, declared };
  });
}
