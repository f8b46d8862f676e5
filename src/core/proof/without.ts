import type { Mapping } from './claims.js';
import type { ScenarioRow } from './evidence.js';
import { type Change, edited, type Files, isCode, splitInline, textOf } from './files.js';
import { locate, sameFile } from './locate.js';
import { failureOutput, isGreen, type TestRun, testsOf, titleOf } from './run.js';
import type { Declared } from './source/declared.js';
import { type Stub, withStubs } from './stubs.js';

/** The changed files that the tests are about. `scripts` are those that the test command runs. */
export function changedCode({ before, after, paths }: Change, scripts: ReadonlySet<string>): string[] {
  const onlyInlineTests = (path: string): boolean => {
    const [old, now] = [splitInline(textOf(before, path)), splitInline(textOf(after, path))];
    return old.tests !== now.tests && old.code.trim() === now.code.trim();
  };
  return paths.filter((path) => isCode(path) && !scripts.has(path) && !onlyInlineTests(path));
}

/** The result's tests, helpers, fixtures, dependencies and runner settings, around the base's code. */
export function withoutChange({ before, after }: Change, code: readonly string[], stub: Stub): Files {
  return edited(
    after,
    code.map((path) => {
      const old = splitInline(textOf(before, path)).code;
      const now = splitInline(textOf(after, path));
      const text = withStubs(path, old, now.code, stub) + now.tests;
      const isPackage = path.endsWith('__init__.py') && after.has(path) && !before.has(path);
      return [path, isPackage || (text !== old && after.has(path)) ? text : before.get(path)];
    }),
  );
}

type Outcome = NonNullable<ScenarioRow['without']>;

/** What a scenario's tests did in a run without the change. `failed` are those that are known to have failed there. */
export function outcomeWithout(
  { ran, declared }: Mapping,
  run: TestRun,
  declarations: readonly Declared[],
): { outcome: Outcome; failed: Declared[] } {
  const tests = locate(testsOf(run), declarations);
  const titles = new Set(ran.map(titleOf));
  const own = tests.filter((test) => (test.declared ? declared.includes(test.declared) : titles.has(titleOf(test))));
  const failures = own.filter(({ status }) => status === 'failed');
  const failed = failures.flatMap((test) => test.declared ?? []);
  if (failures.length > 0) return { outcome: 'fails', failed };
  if (own.length > 0) return { outcome: 'passes', failed };
  if (ran.length > 0) return { outcome: 'does-not-load', failed };
  if (isGreen(run)) return { outcome: 'passes', failed };

  // The runner names only what fails, and another test's failure shows nothing about this one.
  const named = tests.filter(({ status }) => status === 'failed');
  const unloaded = named.some(({ path, file }) => !path.length && declared.some((t) => sameFile(t.file, file ?? '')));
  if (unloaded) return { outcome: 'does-not-load', failed };
  if (named.length > 0) return { outcome: 'passes', failed };
  const mentioned = declared.some(({ path }) => failureOutput(run).includes(path.at(-1) ?? ''));
  return { outcome: mentioned ? 'fails' : 'does-not-load', failed };
}
