import picomatch from 'picomatch';

export interface Suite {
  test: string;
  /** A path or glob, from the repository's root. */
  junit?: string;
}

/** From the default branch, never from the tree under test. */
export interface TestSettings extends Partial<Suite> {
  tests_by_path?: readonly (Suite & { paths: readonly string[] })[];
}

/** The suites of the changed paths, with the default one for any path that has none. With no paths, all of them. */
export function suitesFor({ test, junit, tests_by_path = [] }: TestSettings, changed: readonly string[] = []): Suite[] {
  const entries = tests_by_path.map(({ paths, ...suite }) => {
    const globs = paths.flatMap((path) => [path, `${path.replace(/\/$/, '')}/**`]);
    return { suite, covers: picomatch(globs, { dot: true }) };
  });
  const uncovered = changed.length === 0 || changed.some((path) => !entries.some(({ covers }) => covers(path)));
  const all = changed.length === 0 || (uncovered && !test);
  const suites = [
    ...(uncovered && test ? [{ test, junit }] : []),
    ...entries.filter(({ covers }) => all || changed.some((path) => covers(path))).map(({ suite }) => suite),
  ];
  return suites.filter((suite, index) => suites.findIndex((other) => other.test === suite.test) === index);
}
