// What pure code could reach without an import: I/O, the clock, randomness and the environment.
const message = 'Pure code has no I/O, clock, randomness or environment. Take the value as an argument.';

const GLOBALS = [
  'console',
  'crypto',
  'fetch',
  'global',
  'globalThis',
  'navigator',
  'performance',
  'process',
  'require',
  'setImmediate',
  'setInterval',
  'setTimeout',
  'WebSocket',
];

export const purityRules = {
  'no-restricted-globals': ['error', ...GLOBALS.map((name) => ({ name, message }))],
  'no-restricted-properties': [
    'error',
    { object: 'Date', property: 'now', message },
    { object: 'Math', property: 'random', message },
  ],
  'no-restricted-syntax': [
    'error',
    { selector: 'NewExpression[callee.name="Date"][arguments.length=0]', message },
    { selector: 'CallExpression[callee.name="Date"]', message },
    { selector: 'MetaProperty[meta.name="import"]', message },
  ],
};
