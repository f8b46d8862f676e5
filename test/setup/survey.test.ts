import JSON5 from 'json5';
import { describe, expect, it } from 'vitest';
import { starter } from '../../src/app/starter.js';
import { setValue } from '../../src/core/setup/json-edit.js';
import type { Choices } from '../../src/core/setup/plate-file.js';
import { survey } from '../../src/core/setup/survey.js';
import { detectCommands } from '../../src/core/setup/toolchain.js';
import { diagnose } from '../../src/procedures/checks/setup/index.js';
import { TEMPLATE, textOf } from '../workflows/files.js';

type Tree = Record<string, string>;

const filesOf = (tree: Tree) => new Map(Object.entries(tree).map(([path, text]) => [path, { mode: '100644', text }]));
const manifest = (more = {}) => JSON.stringify({ scripts: { test: 'vitest run' }, ...more });
const NODE = { 'package.json': manifest() };
const MARKER = { '.github/AUTONOMOUS_MODE': '' };
const CALLER = '.github/workflows/autonomy.yml';

/** Also shows that a second run changes nothing. */
function initialised(tree: Tree, choices: Choices = {}, requiresChecks = false) {
  const run = (from: Tree) =>
    survey({ files: filesOf(from), defaultBranch: 'main', requiresChecks }, starter(), choices);
  const { changes, after } = run(tree);
  const written: Tree = Object.fromEntries(
    changes.flatMap(({ path, text }) => (text === undefined ? [] : [[path, text]])),
  );
  expect(run({ ...tree, ...written }).changes.filter(({ text }) => text)).toEqual([]);
  return { written, after, plate: JSON5.parse(written['.plate'] ?? tree['.plate'] ?? '') };
}

describe('detection', () => {
  it.each<[Tree, string | undefined, string | undefined]>([
    [{ ...NODE, 'package-lock.json': '' }, 'npm ci', 'npm test'],
    [{ 'package.json': `\uFEFF${manifest()}`, 'test/a.js': '' }, 'npm install --no-package-lock', 'npm test'],
    [{ ...NODE, 'pnpm-lock.yaml': '' }, 'pnpm install --frozen-lockfile', 'pnpm test'],
    [{ ...NODE, 'yarn.lock': '' }, 'yarn install --frozen-lockfile', 'yarn test'],
    [
      { 'package.json': manifest({ packageManager: 'yarn@4.1.0' }), 'yarn.lock': '' },
      'yarn install --immutable',
      'yarn test',
    ],
    [{ ...NODE, 'bun.lock': '' }, 'bun install --frozen-lockfile', 'bun run test'],
    [{ 'pyproject.toml': '', 'uv.lock': '' }, 'uv sync --frozen', 'uv run --frozen --with pytest python -m pytest'],
    [{ 'pyproject.toml': '[tool.poetry]' }, 'poetry install', 'poetry run python -m pytest'],
    [
      { 'pyproject.toml': '[project]\n[project.optional-dependencies]\ntest = []', 'requirements-dev.txt': '' },
      "python3 -m venv .venv && .venv/bin/pip install pytest -r requirements-dev.txt -e '.[test]'",
      '.venv/bin/python -m pytest',
    ],
    [{ 'go.mod': '', 'package.json': '{}' }, 'go mod download', 'go test -v ./...'],
    [{ 'Cargo.toml': '', 'requirements.txt': '' }, 'cargo fetch', 'cargo test --workspace'],
    [{ 'pom.xml': '', mvnw: '' }, undefined, './mvnw -B test'],
    [{ Makefile: 'all:\r\n\tcc a.c\r\ncheck: all\r\n', 'a.c': '' }, undefined, 'make check'],
    [{ 'README.md': '', '.gitignore': '' }, undefined, 'make test'],
    [{ 'package.json': '{}' }, 'npm install --no-package-lock', 'npm test'],
    [{ 'package.json': '{}', 'test/a.js': '' }, 'npm install --no-package-lock', undefined],
    [{ 'main.zig': '' }, undefined, undefined],
  ])('of %j', (tree, setup, test) => {
    const found = detectCommands(filesOf(tree));
    expect([found.setup, found.test]).toEqual([setup, test]);
  });

  it('does not take a broken package.json for one with no tests', () => {
    const files = filesOf({ 'package.json': '{ "scripts": { "test": "jest" }, }' });
    expect(() => detectCommands(files)).toThrow('package.json is not valid JSON');
  });
});

describe('the workflow', () => {
  it('is the shipped template, naming the CI workflows', () => {
    const { written, after } = initialised({
      ...NODE,
      '.github/workflows/a.yml': "name: 'C++, $& more'\non: [pull_request]",
      '.github/workflows/b.yaml': 'on: push',
      '.github/workflows/c.yml': 'name: Nightly\non: workflow_dispatch',
    });
    expect(written[CALLER]).toBe(
      textOf(TEMPLATE).split('[CI]').join('["C\\\\+\\\\+, $& more", .github/workflows/b.yaml]'),
    );
    expect(diagnose(after).findings).toEqual([]);
  });

  it('installs a package manager that runners lack', () => {
    const { written } = initialised({ 'package.json': manifest({ packageManager: 'pnpm@9.1.0+sha512.abc' }) });
    expect(written[CALLER]).toContain('setup-action: true');
    expect(written['.github/actions/plate-setup/action.yml']).toContain('pnpm@9.1.0\n');
  });

  it('leaves alone what exists, under any spelling', () => {
    const { written } = initialised({
      [CALLER]: 'on: issues',
      '.github/ISSUE_TEMPLATE/EPIC.md': '',
      '.github/ISSUE_TEMPLATE/feature.yml': '',
    });
    expect(Object.keys(written)).toEqual([
      '.plate',
      '.github/workflows/plate.yml',
      '.github/ISSUE_TEMPLATE/trace.md',
      '.github/agents/plate-autonomy.agent.md',
    ]);
  });
});

describe('.plate', () => {
  const older = (autonomy?: object) => ({ '.plate': JSON.stringify({ version: '1.1', autonomy }) });

  it.each<[string, Tree, Choices, [boolean | undefined, string | undefined]]>([
    ['nothing', {}, {}, [true, 'medium']],
    ['the marker', MARKER, {}, [true, 'low']],
    ['the marker and no section', { ...MARKER, ...older() }, {}, [true, 'low']],
    ['no section', older(), {}, [undefined, undefined]],
    ['the marker and a section that overrides it', { ...MARKER, ...older({}) }, {}, [undefined, undefined]],
    ['a tolerance that is not enabled in words', older({ risk_tolerance: 'high' }), {}, [undefined, 'high']],
    ['off', older({ enabled: false, risk_tolerance: 'off' }), {}, [false, 'off']],
    ['off, and --risk', older({ enabled: false, risk_tolerance: 'off' }), { risk: 'low' }, [false, 'low']],
  ])('from %s', (_, tree, choices, expected) => {
    const { version, autonomy } = initialised(tree, choices).plate;
    expect([version, autonomy.enabled, autonomy.risk_tolerance]).toEqual(['1.2', ...expected]);
  });

  it("relies on the engine's own test run only in a new setup with no sign of CI", () => {
    const checks = (tree: Tree, required = false): unknown => initialised(tree, {}, required).plate.engine.checks;
    expect(checks({})).toEqual([]);
    const trees = [
      MARKER,
      older({ risk_tolerance: 'high' }),
      { '.circleci/config.yml': '' },
      { '.github/workflows/a.yml': 'on: push' },
    ];
    expect([checks({}, true), ...trees.map((tree) => checks(tree))]).toEqual(Array(5).fill(undefined));
  });

  it('starts no procedure where only the marker was', () => {
    expect(initialised(MARKER).after.config.autonomy.schedules_enabled).toBe(false);
    expect(initialised(MARKER, { risk: 'low' }).after.config.autonomy.schedules_enabled).toBe(true);
  });

  it('never raises a budget that is written down', () => {
    const { plate, after } = initialised({ ...NODE, ...older({ token_budget: { daily: 9000 } }) });
    expect(plate.autonomy).toEqual({ token_budget: { daily: 9000, per_cycle: 9000 } });
    expect(diagnose(after).findings.map(({ kind }) => kind)).toContain('budget-too-small');
  });

  it('keeps comments, quotes, tabs, a BOM and CRLF', () => {
    const lines = (...all: string[]) => `\uFEFF${all.join('\r\n')}\r\n`;
    const budget = '\tautonomy: { token_budget: { daily: 1e6, per_cycle: +5e5, }, },';
    const before = lines(
      '// ours',
      '{',
      "\tversion: '1.1', /* } */",
      budget,
      '\tengine: {',
      "\t\ttest: 'a, b' // slow",
      '\t},',
      '}',
    );
    expect(initialised({ ...NODE, '.plate': before }).written['.plate']).toBe(
      lines(
        '// ours',
        '{',
        '\tversion: "1.2", /* } */',
        budget,
        '\tengine: {',
        "\t\ttest: 'a, b', // slow",
        '\t\t"agent": "claude"',
        '\t},',
        '}',
      ),
    );
  });

  it.each([
    ['{}', '{\n  "a": {\n    "b": 1\n  }\n}'],
    ['{ "a": null }', '{ "a": {\n  "b": 1\n} }'],
    ['{ "a": { /* none */ } }', '{ "a": { /* none */ "b": 1 } }'],
    ['{ "a": { "b": [2, { "b": 3 }], "c": -4 } }', '{ "a": { "b": 1, "c": -4 } }'],
    ['{ "x": { "a": 0 }, }', '{ "x": { "a": 0 }, "a": {"b":1} }'],
  ])('sets a.b in %j', (before, after) => {
    expect(setValue(before, ['a', 'b'], 1)).toBe(after);
  });

  it('is refused when it is broken', () => {
    expect(() => initialised({ '.plate': '{ "version": ' })).toThrow(/\.plate is not valid JSON/);
  });
});
