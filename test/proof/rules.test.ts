import { describe, expect, test } from 'vitest';
import { evidenceOf, evidenceSchema, problem } from '../../src/core/proof/evidence.js';
import { changeOf, isCode } from '../../src/core/proof/files.js';
import { harnessOf } from '../../src/core/proof/harness.js';
import { declaredIn, lineageOf } from '../../src/core/proof/lineage.js';
import { testsNaming } from '../../src/core/proof/names.js';
import { testSources } from '../../src/core/proof/source/declared.js';
import { suitesFor } from '../../src/core/proof/suites.js';
import { vacuousTests } from '../../src/core/proof/vacuous.js';
import { weakenedSources } from '../../src/core/proof/weakened.js';
import { changedCode, withoutChange } from '../../src/core/proof/without.js';
import { reader } from '../../src/core/schema.js';

const tree = (files) =>
  new Map(Object.entries(files).map(([path, text]) => [path, { mode: '100644', oid: text, text }]));
const change = (path, before, after) => changeOf(tree({ [path]: before }), tree({ [path]: after }));

describe('names', () => {
  const names = (scenario, path, others = []) => testsNaming(scenario, [scenario, ...others], [{ path }]).length === 1;

  test.each([
    ['Adds an item.', ['adds an item']],
    ['Adds an item', ['TestCart', 'test_adds_an_item[2-books]']],
    ['Adds an item', ['TestAddsAnItem']],
    ['Adds an item', ['Scenario: Adds an item', 'shows it']],
    ['Cart adds an item', ['Cart', 'adds an item']],
    ['Adds an item', ['adds an item (2 books)']],
    ['Adds <count> items', ['adds 3 items']],
    ['Tests the café', ['test_tests_the_cafe']],
  ])('%s is named by %j', (scenario, path) => expect(names(scenario, path)).toBe(true));

  test.each([
    ['Adds an item', ['adds an item twice']],
    ['Adds an item', ['never adds an item']],
    ['Adds an item twice', ['test_adds_an_item']],
    ['Adds an item', ['adds an item: out of stock'], ['Adds an item: out of stock']],
    ['Pays with <method>', ['pays with nothing left'], ['Pays with nothing left']],
    ['Total > 5', ['total < 5'], ['Total < 5']],
    ['<anything>', ['adds']],
  ])('%s is not named by %j', (scenario, path, others) => expect(names(scenario, path, others)).toBe(false));
});

describe('edits to old tests', () => {
  const js = (body, head = "test('a', ") => `${head}() => { ${body} });`;
  const old = js('const c = cart([1, 2]); expect(c.total).toEqual(3); expect(c.size).toBe(2);');
  const py = 'class TestCart:\n    def test_a(self):\n        assert total([1, 2]) == 3\n';
  const go = 'func TestA(t *testing.T) {\n if Total(1, 2) != 3 {\n t.Fail()\n }\n}';
  const rust = 'fn f() {}\n#[cfg(test)]\nmod tests {\n #[test]\n fn a() { assert_eq!(f(1), 3); }\n}';
  const helper = 'function check(a, b) { assert.equal(a, b); }';

  test.each([
    ['a stricter matcher', 'a.test.js', old, old.replace('toEqual', 'toStrictEqual'), []],
    [
      'other quotes and lines',
      'a.test.js',
      old,
      old.replaceAll("'", '"').replaceAll(';', '\n').replace('.toBe', '\n.toBe'),
      [],
    ],
    ['a new group', 'a.test.js', old, `describe('Cart', () => { ${old} });`, []],
    [
      'a new name and a new assertion',
      'a.test.js',
      old,
      old.replace("'a'", "'b'").replace('(2);', '(2); expect(c.x).toBe(7);'),
      [],
    ],
    [
      'a split',
      'a.test.js',
      old,
      old.replace('expect(c.size)', "}); test('b', () => { const c = cart([1, 2]); expect(c.size)"),
      [],
    ],
    ['an extracted helper', 'a.test.js', js('assert.equal(f(1), 3);'), `${helper}\n${js('check(f(1), 3);')}`, []],
    ['a new argument', 'test_a.py', py, py.replace('2])', "2], 'EUR')"), []],
    ['a deleted assertion', 'a.test.js', old, old.replace('expect(c.size).toBe(2);', ''), ['loosened']],
    ['a negation', 'a.test.js', old, old.replace('.toBe(', '.not.toBe('), ['loosened']],
    [
      'a caught failure',
      'a.test.js',
      js('assert.equal(f(), 3);'),
      js('try { assert.equal(f(), 3); } catch {}'),
      ['loosened'],
    ],
    ['a hollowed helper', 'test/check.js', helper, 'function check(a, b) {}', ['loosened']],
    ['a comparison with itself', 'a.test.js', js('assert.equal(a, b);'), js('assert.equal(a, a);'), ['loosened']],
    ['a wider comparison', 'test_a.py', py, py.replace('==', '>='), ['loosened']],
    ['an alternative', 'test_a.py', py, py.replace('== 3', '== 3 or True'), ['loosened']],
    ['a wider Go condition', 'a_test.go', go, go.replace('!=', '<'), ['loosened']],
    ['a todo option', 'a.test.js', old, old.replace("'a', ", "'a', { todo: true }, "), ['skipped']],
    ['a skipped group', 'a.test.js', old, `describe.skip('Cart', () => { ${old} });`, ['skipped']],
    ['only on a new test', 'a.test.js', old, old + js('f()', "test.only('b', "), ['skipped']],
    ['xfail on a class', 'test_a.py', py, `@pytest.mark.xfail\n${py}`, ['skipped']],
    ['a mark on a module', 'test_a.py', py, `pytestmark = pytest.mark.skip()\n${py}`, ['skipped']],
    ['an ignored inline test', 'src/lib.rs', rust, rust.replace('#[test]', '#[test] #[ignore]'), ['skipped']],
    ['a name that is not collected', 'test_a.py', py, py.replace('test_a', 'old_a'), ['removed']],
  ])('%s', (_, path, before, after, kinds) => {
    expect(weakenedSources(lineageOf(change(path, before, after))).map(({ kind }) => kind)).toEqual(kinds);
  });
});

test.each([
  ['', true],
  ['price(1);', true],
  ['price(1); expect(true).toBe(true);', true],
  ['const a = 1; assert.equal(a, 1);', true],
  ['const a = price(1); expect(a).toBe(1);', false],
  ['const { a } = await price(1); expect(a).toBe(1);', false],
  ['let called = false; on(() => { called = true; }); assert.ok(called);', false],
  ['assert.throws(() => price(-1));', false],
  ['if (price(1) !== 1) throw new Error();', false],
  ['await request(app).get("/").expect(200);', false],
  ['costs(1);', false],
  ["expect(fit('text', 2)).toBe('te');", false],
])('whether a test of `%s` cannot fail: %s', (body, vacuous) => {
  const sources = testSources(
    tree({ 'a.test.js': `function costs(n) { assert.ok(price(n)); }\ntest('a', async () => { ${body} });` }),
  );
  expect(vacuousTests([{ scenario: 'a', ran: [], declared: declaredIn(sources) }], sources).length > 0).toBe(vacuous);
});

describe('test scripts', () => {
  const scripts = { lint: 'eslint .', test: 'npm run lint && c8 --lines 90 node --test' };
  const npm = (edit) => [
    'npm test',
    'package.json',
    JSON.stringify({ scripts }),
    JSON.stringify({ scripts: { ...scripts, ...edit } }),
  ];
  const makefile = 'test: lint\n\t@pytest\nlint:\n\truff check\n';

  test.each([
    ['an unrelated script', ...npm({ start: 'node . || true' }), 0],
    ['a further step', ...npm({ pretest: 'tsc' }), 0],
    ['a dropped step', ...npm({ test: 'c8 --lines 90 node --test' }), 1],
    ['an excused step', ...npm({ lint: 'eslint . || true' }), 1],
    ['lower coverage', ...npm({ test: scripts.test.replace('90', '50') }), 1],
    ['a dropped prerequisite', 'make test', 'Makefile', makefile, makefile.replace(': lint', ':'), 1],
    ['an ignored recipe', 'make', 'Makefile', makefile, makefile.replace('ruff', '-ruff'), 1],
    ['an early exit', 'sh ci/run.sh', 'ci/run.sh', 'mypy .\npytest\n', 'mypy .\nexit 0\npytest\n', 1],
  ])('%s', (_, command, path, before, after, count) => {
    expect(harnessOf(change(path, before, after), [command]).problems).toHaveLength(count);
  });
});

test('code is what is neither a test, its tooling nor prose', () => {
  const code = ['src/spec/parse.ts', 'src/latest.ts', 'data/rates.json'];
  const rest = ['spec/a.rb', 'src/a.test.ts', 'tests/data.json', 'package-lock.json', 'conftest.py', 'README.md'];
  expect([...code, ...rest].filter(isCode)).toEqual(code);
});

test('paths choose their suites, and the default covers the rest', () => {
  const settings = {
    test: 'all',
    tests_by_path: [
      { paths: ['api'], test: 'api' },
      { paths: ['web/**'], test: 'web' },
    ],
  };
  const chosen = (...paths) => suitesFor(settings, paths).map((suite) => suite.test);
  expect(chosen('api/a.py')).toEqual(['api']);
  expect(chosen('web/.env', 'apis.md')).toEqual(['all', 'web']);
  expect(chosen()).toEqual(['all', 'api', 'web']);
});

test('evidence of any size fits its schema, and keeps what needs a person', () => {
  const long = 'x'.repeat(10_000);
  const evidence = evidenceOf('a'.repeat(40), {
    problems: [...Array(100).fill(problem('tests-failed', long)), problem('removed', long)],
    scenarios: Array(500).fill({ scenario: long, test: long, file: long, result: 'failed' }),
    flakes: Array(100).fill(long),
    detail: long,
  });
  expect(reader(evidenceSchema)(evidence, 'evidence').problems[0].needs).toBe('person');
});

test('tests inside a Rust source file stay when its change is taken out', () => {
  const lib = (code, tests) => {
    const text = `${code}\n#[cfg(test)]\nmod tests { ${tests} }\n`;
    return new Map([['src/lib.rs', { mode: '100644', oid: text, text }]]);
  };
  const both = changeOf(lib('fn old() {}', 'a'), lib('fn new() {}', 'a b'));
  const without = withoutChange(both, changedCode(both, new Set()), 'throws');
  expect(without.get('src/lib.rs').text).toBe(lib('fn old() {}', 'a b').get('src/lib.rs').text);
  expect(changedCode(changeOf(lib('fn old() {}', 'a'), lib('fn old() {}', 'a b')), new Set())).toEqual([]);
});
