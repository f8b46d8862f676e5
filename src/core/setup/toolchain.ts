import { explain, Failure } from '../failure.js';
import { type Files, isCode, isTestFile } from '../proof/files.js';
import { manifestOf } from '../proof/commands.js';
import { quote } from '../text.js';
import { mappingOf, scalarOf } from './workflow.js';

export interface Commands {
  setup?: string;
  test?: string;
  junit?: string;
  /** Installs the package manager, where GitHub's runners lack it. */
  install?: string;
  /** There are no tests yet, and the first Trace is to make `test` work. */
  toCome?: boolean;
}

/** The files at a repository's root whose text detection reads. Of the others it needs only the names. */
export const MANIFESTS = /^(package\.json|pyproject\.toml|(GNUm|M|m)akefile)$/;

type Detector = (has: (...paths: string[]) => boolean, files: Files) => Commands | undefined;

const textIn = (files: Files, path: string): string => files.get(path)?.text ?? '';

/** The test command is left out where package.json has none, or only the one that `npm init` writes. */
const node: Detector = (has, files) => {
  if (!has('package.json')) return undefined;
  const { scripts, packageManager } = manifestOf(files, 'package.json');
  const script = scalarOf(mappingOf(scripts).test);
  const [, named, version] = /^(npm|pnpm|yarn|bun)@(\d[\w.-]*)/.exec(scalarOf(packageManager)) ?? [];
  const locks = { pnpm: has('pnpm-lock.yaml'), yarn: has('yarn.lock'), bun: has('bun.lock', 'bun.lockb') };
  const manager = named ?? Object.entries(locks).find(([, found]) => found)?.[0] ?? 'npm';
  const run = manager === 'bun' ? 'bun run test' : `${manager} test`;
  const test = script && !script.includes('no test specified') ? run : undefined;
  const install = (name: string): string => `npm install --global --force ${name}@${version ?? 'latest'}`;
  if (manager === 'npm') {
    return {
      test,
      setup: has('package-lock.json', 'npm-shrinkwrap.json') ? 'npm ci' : 'npm install --no-package-lock',
    };
  }
  const setup = (flag: string): string => `${manager} install${Object.values(locks).includes(true) ? flag : ''}`;
  if (manager === 'yarn' && (version ? !version.startsWith('1.') : has('.yarnrc.yml')))
    return { test, setup: setup(' --immutable'), install: install('@yarnpkg/cli-dist') };
  return {
    test: test ?? (manager === 'bun' ? 'bun test' : undefined),
    setup: setup(' --frozen-lockfile'),
    install: manager === 'yarn' ? undefined : install(manager),
  };
};

const python: Detector = (has, files) => {
  const project = textIn(files, 'pyproject.toml');
  const lists = [...files.keys()].filter((path) =>
    /^((dev|test)[-_])?requirements([-_](dev|tests?))?\.txt$/.test(path),
  );
  if (!has('pyproject.toml', 'setup.py', 'Pipfile', 'pytest.ini', 'tox.ini') && lists.length === 0) return undefined;
  const tests =
    has('manage.py') && !project.includes('pytest') && !has('pytest.ini', 'conftest.py')
      ? 'manage.py test -v 2'
      : '-m pytest';
  const managed = (tool: string, setup: string, run: string = 'run'): Commands => ({
    setup,
    test: `${tool} ${run} python ${tests}`,
    install: `pipx install ${tool}`,
  });
  if (has('uv.lock')) return managed('uv', 'uv sync --frozen', 'run --frozen --with pytest');
  if (has('poetry.lock') || project.includes('[tool.poetry')) return managed('poetry', 'poetry install');
  if (has('pdm.lock')) return managed('pdm', 'pdm install');
  if (has('Pipfile')) return managed('pipenv', 'pipenv install --dev');
  const extras = /^\[project\.optional-dependencies\]([\s\S]*?)(?=^\[|(?![\s\S]))/m.exec(project)?.[1] ?? '';
  const extra = /^(tests?|testing|dev)\s*=/m.exec(extras)?.[1];
  const own =
    has('setup.py') || /^\[(project|build-system)\]/m.test(project) ? [extra ? `-e '.[${extra}]'` : '-e .'] : [];
  const packages = ['pytest', ...lists.map((path) => `-r ${path}`), ...own].join(' ');
  return { setup: `python3 -m venv .venv && .venv/bin/pip install ${packages}`, test: `.venv/bin/python ${tests}` };
};

const others: Detector = (has) => {
  if (has('go.mod')) return { setup: 'go mod download', test: 'go test -v ./...' };
  if (has('Cargo.toml')) return { setup: 'cargo fetch', test: 'cargo test --workspace' };
  if (has('pom.xml'))
    return { test: `${has('mvnw') ? './mvnw' : 'mvn'} -B test`, junit: '**/target/surefire-reports/*.xml' };
  if (has('build.gradle', 'build.gradle.kts', 'settings.gradle', 'settings.gradle.kts'))
    return { test: `${has('gradlew') ? './gradlew' : 'gradle'} test`, junit: '**/build/test-results/test/*.xml' };
  if (has('Gemfile') && has('.rspec', 'Rakefile'))
    return {
      setup: 'bundle install',
      test: `bundle exec ${has('.rspec') ? 'rspec' : 'rake test'}`,
      install: 'sudo gem install bundler',
    };
  return undefined;
};

const make: Detector = (_, files) => {
  const rules = ['GNUmakefile', 'Makefile', 'makefile'].map((name) => textIn(files, name)).join('\n');
  const target = ['test', 'check'].find((name) => new RegExp(`^${name} *:(?!=)`, 'm').test(rules));
  return target ? { test: `make ${target}` } : undefined;
};

/** One that cannot be read would pass for a project with no tests yet. */
function checkManifest(text: string): void {
  try {
    JSON.parse(text.trimStart());
  } catch (error) {
    throw new Failure(
      'input',
      `package.json is not valid JSON: ${quote(explain(error))}.`,
      'Correct it, and run `plate init` again.',
    );
  }
}

/** How a project is prepared and tested. A language's own runner comes before Make, since its output names the tests. */
export function detectCommands(files: Files): Commands {
  const has = (...paths: string[]): boolean => paths.some((path) => files.has(path));
  // A requirements.txt beside a go.mod or Cargo.toml is usually for the docs.
  const found = [node, others, python, make].flatMap((detect) => detect(has, files) ?? []);
  const tested = found.find(({ test }) => test);
  if (tested) return tested;
  if (has('package.json')) checkManifest(textIn(files, 'package.json'));
  const paths = [...files.keys()].filter((path) => !path.startsWith('.'));
  const [packaged] = found;
  if (paths.some(isTestFile)) return packaged ?? {};
  if (packaged) return { ...packaged, test: `${packaged.setup?.split(' ')[0] ?? 'npm'} test`, toCome: true };
  // With no code there is no language yet, and Make suits them all.
  return paths.some(isCode) ? {} : { test: 'make test', toCome: true };
}
