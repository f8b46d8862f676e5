export interface File {
  mode: string;
  /** Absent from a file that we wrote ourselves. */
  oid?: string;
  /** Absent where it was not needed, or is too large. */
  text?: string;
}

/** A git tree, by path. */
export type Files = ReadonlyMap<string, File>;

export interface Change {
  before: Files;
  after: Files;
  /** Added, changed and deleted. */
  paths: string[];
}

export type Language = 'js' | 'python' | 'go' | 'rust' | 'java';

const LANGUAGES: [RegExp, Language][] = [
  [/\.[cm]?[jt]sx?$/, 'js'],
  [/\.py$/, 'python'],
  [/\.go$/, 'go'],
  [/\.rs$/, 'rust'],
  [/\.java$/, 'java'],
];

/** The languages whose tests we can find in the source. */
export function languageOf(path: string): Language | undefined {
  return LANGUAGES.find(([pattern]) => pattern.test(path))?.[1];
}

export function isSource(path: string): boolean {
  return languageOf(path) !== undefined;
}

const TEST_FOLDER = /(^|\/)(tests?|testdata|__(tests|mocks|snapshots|fixtures)__|[\w.]+\.Tests)\//i;
/** Inside a source folder, these names are as likely to be the product's own. */
const OUTER_TEST_FOLDER = /^(?!(.*\/)?(src|lib|app)\/)(.*\/)?(specs?|e2e|cypress|fixtures)\//;
const TEST_NAME =
  /(^|\/)(tests?\.\w+|test[_-][^/]*|[^/]*[._-](test|spec|cy|steps)\.\w+|\w+Tests?\.\w+|conftest\.py|[^/]*\.(feature|snap))$/;
const RUNNER_CONFIG =
  /(^|\/)((vitest|vite|jest|playwright|cypress|ava|karma)\.(config|conf|workspace|setup)\.[\w.]+|\.(mocharc|nycrc|c8rc|coveragerc|rspec)[\w.]*|\.?pytest\.(ini|toml)|conftest\.py|noxfile\.py|phpunit\.xml[\w.]*|\.npmrc)$/;
const MANIFEST =
  /(^|\/)(package(-lock)?\.json|pnpm-[\w-]+\.yaml|[\w-]+\.lockb?|[jt]sconfig[\w.]*\.json|pyproject\.toml|setup\.(cfg|py)|tox\.ini|requirements[\w.-]*\.txt|Pipfile|Cargo\.toml|go\.(mod|sum)|Gemfile|pom\.xml|build\.gradle[\w.]*|(GNUm|M|m)akefile|\.git\w+)$/;
const PROSE = /\.(md|rst|adoc)$|(^|\/)(LICEN[CS]E|NOTICE|CHANGELOG|README)(\.txt)?$/;

/** Tests, with their helpers, fixtures and snapshots. */
export function isTestFile(path: string): boolean {
  return (
    [TEST_FOLDER, OUTER_TEST_FOLDER, TEST_NAME].some((pattern) => pattern.test(path)) &&
    !PROSE.test(path) &&
    !MANIFEST.test(path)
  );
}

export function isRunnerConfig(path: string): boolean {
  return RUNNER_CONFIG.test(path);
}

export function isManifest(path: string): boolean {
  return MANIFEST.test(path);
}

/** What the tests are about: not the tests, their tools, the list of dependencies or prose. */
export function isCode(path: string): boolean {
  return !isTestFile(path) && !isRunnerConfig(path) && !isManifest(path) && !PROSE.test(path);
}

export function changeOf(before: Files, after: Files): Change {
  const differs = (path: string): boolean =>
    before.get(path)?.oid !== after.get(path)?.oid || before.get(path)?.mode !== after.get(path)?.mode;
  return { before, after, paths: [...new Set([...before.keys(), ...after.keys()])].filter(differs) };
}

export function textOf(files: Files, path: string): string {
  return files.get(path)?.text ?? '';
}

/** A tree with some files replaced by others or by new text, or taken out. */
export function edited(files: Files, edits: readonly (readonly [string, File | string | undefined])[]): Files {
  const result = new Map(files);
  for (const [path, edit] of edits) {
    if (edit === undefined) result.delete(path);
    else result.set(path, typeof edit === 'string' ? { mode: files.get(path)?.mode ?? '100644', text: edit } : edit);
  }
  return result;
}

/** A source file's code, and the tests at its end: Rust's test module, or Vitest's in-source block. */
export function splitInline(text: string): { code: string; tests: string } {
  const at = text.search(/^(#\[cfg\(test\)\]\s*(pub )?mod \w+ \{|if \(import\.meta\.vitest\))/m);
  return at < 0 ? { code: text, tests: '' } : { code: text.slice(0, at), tests: text.slice(at) };
}
