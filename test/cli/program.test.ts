import type { Command } from 'commander';
import { expect, it } from 'vitest';
import { program } from '../../src/hosts/cli/program.js';
import { respell } from '../../src/hosts/cli/spellings.js';
import { textOf } from '../workflows/files.js';

function within(parent: Command, path: string): [string, Command][] {
  return parent.commands.flatMap((one) => [[`${path} ${one.name()}`, one], ...within(one, `${path} ${one.name()}`)]);
}

it.each(within(program, 'plate'))('%s has an example in its help, and is in the manual', (path, command) => {
  let help = '';
  command.configureOutput({ writeOut: (text) => (help += text) }).outputHelp();
  expect(help.split('Examples:')[1]).toContain(path);
  expect(textOf('docs/cli.md')).toContain(path);
});

it.each([
  ['autonomy', 'autonomy status'],
  ['autonomy --json --status', 'autonomy status --json'],
  ['autonomy --dry-run --run --max-steps 2', 'autonomy run --dry-run --max-steps 2'],
  ['autonomy --run --loop --repo a/b', 'autonomy loop --usual-cycles 3 --repo a/b'],
  ['autonomy run --loop', 'autonomy run --loop'],
  ['autonomy --help', 'autonomy --help'],
  ['iterate --goal --run', 'iterate --goal --run'],
])('reads `%s` as `%s`', (given, meant) => {
  expect(respell(given.split(' ')).join(' ')).toBe(meant);
});

it.each(['autonomy --status --run', 'autonomy --simulate merge'])('refuses `%s`', (given) => {
  expect(() => respell(given.split(' '))).toThrow(given.split(' ')[1]);
});
