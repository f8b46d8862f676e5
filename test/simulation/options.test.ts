import { expect, it } from 'vitest';
import { command, missed, type Options } from './options.js';

const read = (...args: string[]) =>
  command()
    .exitOverride()
    .configureOutput({ writeErr: () => undefined })
    .parse(args, { from: 'user' })
    .opts<Options>();

it.each([
  ['--seeds', '2,000'],
  ['--seeds', '0'],
  ['--seed', 'abc'],
  ['--jobs', '0'],
  ['--focus', 'lost reply'],
  ['--focus', 'lost reply=20%'],
  ['--focus', 'lost reply=20'],
])('refuses %s %s', (flag, value) => {
  expect(() => read(flag, value)).toThrow(`'${value}' is invalid`);
});

it('names a focused fault that never struck', () => {
  const options = read('--focus', 'lost reply = 0.2', '--focus', 'lost replay=.2');
  expect(options.focus).toEqual({ 'lost reply': 0.2, 'lost replay': 0.2 });
  expect(missed(options, { 'lost reply': 3 })).toEqual(['lost replay']);
});
