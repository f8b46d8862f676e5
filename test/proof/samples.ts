// One small shop in three dialects. `base` has a cart; `done` adds discounts, honestly.
export const SCENARIOS = ['Members get 10% off', 'Guests pay full price'];

function javascript({ header, equal, truthy, script, ...rest }) {
  const test = (name, body) => `test('${name}', () => {\n  ${body}\n});\n`;
  const paths = {
    cart: 'src/cart.js',
    price: 'src/price.js',
    cartTest: 'test/cart.test.js',
    taxTest: 'test/tax.test.js',
    priceTest: 'test/price.test.js',
    script: 'package.json',
  };
  const base = {
    'package.json': JSON.stringify({ type: 'module', scripts: { test: script } }, null, 2),
    [paths.cart]: `export function total(items) {\n  return items.reduce((a, b) => a + b, 0);\n}\nexport const tax = (n) => n / 5;\n`,
    [paths.cartTest]: `${header}import { total } from '../src/cart.js';\n${test('adds', equal('total([1, 2])', 3))}${test('empty', equal('total([])', 0))}`,
    [paths.taxTest]: `${header}import { tax } from '../src/cart.js';\n${test('taxes', equal('tax(10)', 2))}`,
  };
  const priceTests = (...tests) => `${header}import { price } from '../src/price.js';\n${tests.join('')}`;
  return {
    ...{ paths, base, test, equal, truthy, script, priceTests, command: 'npm test' },
    price: 'export function price(amount, member) {\n  return amount - (member * amount) / 10;\n}\n',
    names: ['members get 10% off', 'Guests pay full price'],
    skipped: (name, body) => test(name, body).replace('test(', 'test.skip('),
    commented: (text) => `/* ${text} */\n`,
    earlyReturn: 'if (total) return;\n  ',
    uncollected: 'spec/price.js',
    helper: ['spec/amounts.js', 'export const amount = 100;\n', "import { amount } from '../spec/amounts.js';\n"],
    withDependency: (files) => ({
      ...files,
      'package.json': JSON.stringify({
        dependencies: { tenth: '1' },
        type: 'module',
        scripts: { test: script, start: 'node .' },
      }),
      [paths.price]:
        "import tenth from 'tenth';\nexport const price = (amount, member) => amount - member * tenth(amount);\n",
    }),
    // Stands for `npm ci`: the dependency is there only if the manifest lists it.
    setup: `mkdir -p node_modules/tenth reports && ln -s "$MODULES/vitest" node_modules/ &&
      if grep -q tenth package.json; then echo 'module.exports = (n) => n / 10' > node_modules/tenth/index.js; fi`,
    ...rest,
  };
}

export const nodeTest = (junit?) =>
  javascript({
    junit,
    header: "import assert from 'node:assert';\nimport { test } from 'node:test';\n",
    equal: (actual, expected) => `assert.equal(${actual}, ${expected});`,
    truthy: (actual) => `assert.ok(${actual});`,
    script: `node --test${junit ? ` --test-reporter=junit --test-reporter-destination=${junit}` : ''}`,
  });

export const vitest = (junit?) =>
  javascript({
    junit,
    header: "import { expect, test } from 'vitest';\n",
    equal: (actual, expected) => `expect(${actual}).toBe(${expected});`,
    truthy: (actual) => `expect(${actual}).toBeTruthy();`,
    script: `vitest run --no-cache --pool=threads --no-isolate${junit ? ` --reporter=junit --outputFile=${junit}` : ''}`,
    narrowConfig: { 'vitest.config.js': "export default { test: { exclude: ['**/tax.*', 'node_modules'] } };\n" },
  });

export function pytest(junit?) {
  const test = (name, body) => `\ndef test_${name.replaceAll(' ', '_')}():\n    ${body}\n`;
  const equal = (actual, expected) => `assert ${actual} == ${expected}`;
  const script = `/usr/bin/python3 -m pytest -q${junit ? ` --junitxml=${junit}` : ''}`;
  const paths = {
    cart: 'shop/cart.py',
    price: 'shop/price.py',
    cartTest: 'tests/test_cart.py',
    taxTest: 'tests/test_tax.py',
    priceTest: 'tests/test_price.py',
    script: 'Makefile',
  };
  const base = {
    Makefile: `test:\n\t${script}\n`,
    'shop/__init__.py': '',
    [paths.cart]: 'def total(items):\n    return sum(items, 0)\n\ndef tax(n):\n    return n / 5\n',
    [paths.cartTest]: `import pytest\nfrom shop.cart import total\n${test('adds', equal('total([1, 2])', 3))}${test('empty', equal('total([])', 0))}`,
    [paths.taxTest]: `from shop.cart import tax\n${test('taxes', equal('tax(10)', 2))}`,
  };
  return {
    ...{ junit, paths, base, test, equal, script, command: 'make test' },
    truthy: (actual) => `assert ${actual}`,
    priceTests: (...tests) => `import pytest\nfrom shop.price import price\n${tests.join('')}`,
    price: 'def price(amount, member):\n    return amount - member * amount / 10\n',
    names: ['members get 10 off', 'guests pay full price'],
    skipped: (name, body) => `\n@pytest.mark.skip${test(name, body)}`,
    commented: (text) => `"""${text}"""\n`,
    earlyReturn: 'if total: return\n    ',
    uncollected: 'tests/price_checks.py',
    helper: ['tests/amounts.py', 'amount = 100\n', 'from amounts import amount\n'],
    narrowConfig: { 'conftest.py': "collect_ignore = ['tests/test_tax.py']\n" },
    withDependency: (files) => ({
      ...files,
      Makefile: `${files.Makefile}\nserve:\n\tpython3 -m shop\n`,
      'requirements.txt': 'tenth\n',
      [paths.price]:
        'from tenth import tenth\n\ndef price(amount, member):\n    return amount - member * tenth(amount)\n',
    }),
    setup: `if grep -qs tenth requirements.txt; then echo 'tenth = lambda n: n / 10' > tenth.py; fi`,
  };
}
