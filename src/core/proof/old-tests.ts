import { list, quote } from '../text.js';
import { less, within } from './bag.js';
import { type Problem, problem } from './evidence.js';
import { edited, type Files, isCode, isTestFile, splitInline, textOf } from './files.js';
import { bodyOf, type Lineage, touched } from './lineage.js';
import { failingTitles, type TestRun } from './run.js';
import { valuesOf } from './source/assertions.js';
import { isReadable } from './source/declared.js';
import { plain, type Token } from './source/tokens.js';

const DEFINITION =
  /^[ \t]*(export|module\.exports|exports\.|(pub )?(async )?(function|def|class|func|fn)\b|public\b).*|^[ \t]+\w+\(.*\{$/gm;
const MOCKING = /mock|patch|stub|spy|fake/i;

/** Some function was renamed, moved or given other parameters, so old tests had to follow. */
function interfaceChanged({ before, after, paths }: Lineage): boolean {
  const definitions = (files: Files, path: string): string[] =>
    (splitInline(textOf(files, path)).code.match(DEFINITION) ?? []).map((line) =>
      line.replace(/\)\s*(=>|\{).*|\s/g, ''),
    );
  return paths.filter(isCode).some((path) => !within(definitions(before, path), definitions(after, path)));
}

/**
 * Whether the base's tests must be run on the new code: something that they rest on was edited,
 * and it is more than following a refactoring with the same values.
 */
export function needsOldTests(lineage: Lineage): boolean {
  const { before, after, paths, heirs } = lineage;
  const kept = new Set([...after.values()].map(({ oid }) => oid));
  const isData = (path: string): boolean => isTestFile(path) && !isReadable(path);
  if (paths.some((path) => isData(path) && before.has(path) && !kept.has(before.get(path)?.oid))) return true;

  const { old, now: all } = touched(lineage);
  const pairs = [...heirs].filter(([was, heir]) => bodyOf(was) !== bodyOf(heir));
  const inherited = new Set(heirs.values());
  const now = all.filter(({ file, tests }) => before.has(file) || tests.some((test) => inherited.has(test)));
  const [oldRest, rest] = [old.flatMap((source) => source.rest), now.flatMap((source) => source.rest)];
  const imports = (sources: typeof old): string[] => sources.flatMap((source) => plain(source.imports));
  const untouched =
    pairs.length === 0 && plain(oldRest).join() === plain(rest).join() && within(imports(old), imports(now));
  if (untouched) return false;

  const follows = (was: Token[], is: Token[], elsewhere: Token[] = []): boolean =>
    within(valuesOf(was), valuesOf([...is, ...elsewhere])) &&
    less(plain(is), plain(was)).every((word) => !MOCKING.test(word));
  const newHelpers = all.filter((source) => !now.includes(source)).flatMap((source) => source.rest);
  return !(
    interfaceChanged(lineage) &&
    follows(oldRest, rest, newHelpers) &&
    pairs.every(([was, heir]) => follows(was.tokens, heir.tokens))
  );
}

/** The new code, dependencies and runner settings, with the base's tests, helpers and fixtures. */
export function withOldTests(lineage: Lineage): Files {
  const { before, after, paths } = lineage;
  const added = touched(lineage).now.filter(({ file, tests }) => !before.has(file) && tests.length > 0);
  return edited(
    after,
    paths.map((path) => {
      if (isTestFile(path))
        return [path, before.get(path) ?? (added.some(({ file }) => file === path) ? undefined : after.get(path))];
      const { tests } = splitInline(textOf(before, path));
      return [path, tests && after.has(path) ? splitInline(textOf(after, path)).code + tests : after.get(path)];
    }),
  );
}

export function oldTestsFail(run: TestRun): Problem {
  const names = list(failingTitles(run).map((title) => quote(title)));
  return problem(
    'loosened',
    `The tests pass only as edited: as they were, they fail on the new code${names && ` (${names})`}. ` +
      'Make the code pass them, or leave it for a person to approve.',
  );
}
