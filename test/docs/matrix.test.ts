import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { type Allowance, MATRIX } from '../../src/core/risk/matrix.js';

const PAGE = readFileSync('docs/risk-and-budget.md', 'utf8');

const WORDS: Record<Allowance[keyof Allowance], string> = {
  off: 'Nothing',
  none: 'Nothing',
  low: 'Up to `low`',
  medium: 'Up to `medium`',
  high: 'Up to `high`',
  suggestions: 'Safe suggestions',
  repairs: 'Also repairs, and resolves threads',
  'dry-run': 'Dry run',
  apply: 'Apply',
  asked: 'When asked',
  stubs: 'Also opens stubs',
};

it('shows the matrix as the code has it', () => {
  const [head = [], , ...rows] = (/^\| Tolerance .*(\n\|.*)+/m.exec(PAGE)?.[0] ?? '')
    .split('\n')
    .map((line) => line.split('|').slice(1, -1))
    .map((cells) => cells.map((cell) => cell.trim()));
  const columns = head.slice(1).map((name) => name.toLowerCase()) as (keyof Allowance)[];
  expect(columns).toEqual(Object.keys(MATRIX.off));
  expect(rows).toEqual(
    Object.entries(MATRIX).map(([tolerance, row]) => [`\`${tolerance}\``, ...columns.map((name) => WORDS[row[name]])]),
  );
});
