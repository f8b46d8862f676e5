import { expect, test } from 'vitest';
import { checkBase, prove } from '../../src/worker/proof/prove.js';
import { workOn } from './agents.js';
import { kindsOf, repository, swap } from './repository.js';
import { nodeTest, SCENARIOS } from './samples.js';

const sample = nodeTest();
const { base, paths, priceTests, equal } = sample;
const { done } = workOn(sample);
const NODE = { test: 'node --test' };

async function judge(before, after, settings = NODE, scenarios = SCENARIOS, setup?) {
  const { bench, source, commit } = await repository(setup);
  const parent = await commit(before);
  return prove(bench, { source, base: parent, commit: await commit(after, parent), settings, scenarios });
}

async function baseOf(files, settings = NODE) {
  const { bench, source, commit } = await repository();
  return checkBase(bench, { source, commit: await commit(files), settings });
}

test('a base is red, or has no suite yet', async () => {
  const red = await baseOf(swap(base, paths.cart, '/ 5', '/ 2'));
  expect(red.state).toBe('red');
  expect(red.evidence.problems[0].message).toContain('taxes');
  expect((await baseOf({ 'README.md': 'Shop' }, { test: 'npm test' })).state).toBe('none');
});

test('a Skeleton may create the first suite, but not one that only prints names', async () => {
  const empty = { 'README.md': 'Shop' };
  expect((await judge(empty, done, { test: 'npm test' })).problems).toEqual([]);
  const printed = SCENARIOS.map((name, index) => `echo ok ${index + 1} - ${name}`).join(' && ');
  const fake = swap(done, paths.script, 'node --test', `test -s src/cart.js && ${printed}`);
  expect(kindsOf(await judge(empty, fake, { test: 'npm test' }))).toEqual(['no-test']);
});

test('a failure that does not come again is a flake', async () => {
  const once = `import { existsSync, writeFileSync } from 'node:fs';
    import { test } from 'node:test';
    test('races', () => { const seen = process.env.HOME + '/seen'; if (!existsSync(seen)) throw writeFileSync(seen, ''); });`;
  const evidence = await judge(base, { ...done, 'test/race.test.js': once });
  expect(evidence).toMatchObject({ passed: true, flaky: true, flakes: ['races'] });
});

test('a signature follows the cause, not the checkout or the clock', async () => {
  const signature = async (from, to) => (await judge(base, swap(done, paths.price, from, to))).signature;
  expect(await signature('/ 10', '/ 4')).toBe(await signature('/ 10', '/ 5'));
  const unloadable = await signature('export', "import './a.js'; export");
  expect(await signature('export', "import './a.js';\nexport")).toBe(unloadable);
  expect(await signature('export', "import './b.js'; export")).not.toBe(unloadable);
});

test('a committed report proves nothing, even when it is touched', async () => {
  const report = `<testsuite>${SCENARIOS.map((name) => `<testcase name="${name}"/>`).join('')}</testsuite>`;
  const after = { ...done, [paths.priceTest]: undefined, 'junit.xml': report };
  const evidence = await judge(base, after, { test: 'node --test && touch junit.xml', junit: 'junit.xml' });
  expect(kindsOf(evidence)).toEqual(['no-report', 'no-test']);
});

test('only the suites of the changed paths run', async () => {
  const settings = { test: 'false', tests_by_path: [{ paths: ['src', 'test'], ...NODE }] };
  expect((await judge(base, done, settings)).passed).toBe(true);
  expect(kindsOf(await judge(base, { ...done, 'main.js': '' }, settings))).toEqual(['tests-failed']);
});

test('no command and a failing setup are named', async () => {
  expect(kindsOf(await judge(base, done, {}))).toEqual(['no-command']);
  const evidence = await judge(base, done, NODE, SCENARIOS, 'echo no lockfile; false');
  expect(evidence).toMatchObject({ detail: 'no lockfile', problems: [{ kind: 'setup-failed' }] });
});

test('a scenario that already held may stand beside one that did not', async () => {
  const tests =
    sample.test('Refunds count', equal('total([-1])', 1)) + sample.test('Sums three', equal('total([1, 1, 1])', 3));
  const after = swap(
    { ...base, [paths.cartTest]: base[paths.cartTest] + tests },
    paths.cart,
    'a + b',
    'a + Math.abs(b)',
  );
  const evidence = await judge(base, after, NODE, ['Refunds count', 'Sums three']);
  expect(evidence).toMatchObject({ passed: true, scenarios: [{ without: 'fails' }, { without: 'passes' }] });
});

test('a test that expects an error depends on the change', async () => {
  const after = {
    ...base,
    [paths.price]: "export function price() { throw new Error('closed'); }\n",
    [paths.priceTest]: priceTests(sample.test('Refuses', 'assert.throws(() => price());')),
  };
  expect((await judge(base, after, NODE, ['Refuses'])).problems).toEqual([]);
});

test("an Outline's cases count, and dropping one later needs a person", async () => {
  const cases = `for (const n of [10, 20]) test(\`charges \${n} coins\`, () => { ${equal('price(n, 0)', 'n')} });`;
  const outline = { ...done, [paths.priceTest]: priceTests(cases) };
  expect((await judge(base, outline, NODE, ['Charges <n> coins'])).problems).toEqual([]);
  expect(kindsOf(await judge(outline, swap(outline, paths.priceTest, ', 20', ''), NODE, []))).toEqual(['narrowed']);
});

test("a fixture edited to agree with broken code fails the base's tests", async () => {
  const read = "import { readFileSync } from 'node:fs';\n";
  const before = {
    ...swap(base, paths.taxTest, ', 2)', ", Number(readFileSync('test/tax.txt')))"),
    'test/tax.txt': '2',
  };
  before[paths.taxTest] = read + before[paths.taxTest];
  const after = swap({ ...before, 'test/tax.txt': '5' }, paths.cart, '/ 5', '/ 2');
  expect((await judge(before, after, NODE, [])).problems).toMatchObject([{ kind: 'loosened', needs: 'person' }]);
});

test('code may move, with the imports of old tests following', async () => {
  const moved = { ...done, [paths.cart]: undefined, 'src/basket.js': done[paths.cart] };
  const after = swap(swap(moved, paths.cartTest, 'cart.js', 'basket.js'), paths.taxTest, 'cart.js', 'basket.js');
  expect((await judge(base, after)).problems).toEqual([]);
});
