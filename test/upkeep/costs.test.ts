import { describe, expect, it } from 'vitest';
import { MOST_WAITING, readBookmark, writeBookmark } from '../../src/core/costs/bookmark.js';
import { readCostLog, writeCostLog } from '../../src/core/costs/cost-log.js';
import { type Relative, rollUp } from '../../src/core/costs/rollup.js';
import { readDollars, readTokens, readUsageBlock } from '../../src/core/costs/usage-report.js';
import { costLines, costSummary } from '../../src/report/costs.js';

describe('a usage block', () => {
  it.each([
    ['1200', 1200],
    ['1,200', 1200],
    ['1 200 000', 1_200_000],
    ['~1.2k', 1200],
    ['**1200** (estimated)', 1200],
    ['1.200', undefined],
    ['12,34', undefined],
    ['-5', undefined],
    ['<integer>', undefined],
  ])('reads the tokens %s as %s', (text, tokens) => expect(readTokens(text)).toBe(tokens));

  it.each([
    ['$0.42', 0.42],
    ['$1,234.50', 1234.5],
    ['0.4 USD', 0.4],
    ['~$3 (estimated)', 3],
    ['0,42', undefined],
    ['0,420', undefined],
    ['€3', undefined],
    ['n/a', undefined],
  ])('reads the cost %s as %s', (text, usd) => expect(readDollars(text)).toBe(usd));

  it('is read in any case and spacing, with CRLF and no end, and past other token lines', () => {
    const body =
      'Done.\r\n===usage  report ===\r\nInput tokens: 7\r\n- **Tokens** : 1,200\r\ncost:$0.5\r\nduration: 00:01:02';
    expect(readUsageBlock(body)).toEqual({ tokens: 1200, usd: 0.5, duration: '00:01:02' });
  });

  it('is not one in a quoted reply, and takes nothing from past its end', () => {
    expect(readUsageBlock('> === USAGE REPORT ===\n> tokens: 5')).toBeUndefined();
    expect(readUsageBlock('=== USAGE REPORT ===\n=== END USAGE REPORT ===\ntokens: 5')).toBe('unreadable');
  });
});

describe('the cost log', () => {
  const row = { issue: 8, day: '2027-01-02', type: 'Bug', tokens: 50, usd: 0.004, url: 'https://g.test/8#c2' };
  const theirs = [
    '\ufeff# Our spend',
    '',
    '| Issue | Date (UTC) | Type | Tokens | Cost | Duration | Source |',
    '| :-- | --- | --- | --: | --- | --- | --- |',
    '| [#7](https://g.test/issues/7) | 2026-12-01 | Feature | 1,200 | $1.00 | n/a | https://g.test/7#c1 |',
    '| #9 | 2026-12-02 | Feature | lots | n/a | n/a | |',
    '',
    'Ask Ada about December.',
  ];

  it("keeps people's lines, column order and line endings, and converges", () => {
    const text = writeCostLog(theirs.join('\r\n'), 'First', [row]);
    expect(text.split('\r\n').filter((line) => line && theirs.includes(line))).toEqual(theirs.filter(Boolean));
    expect(text).not.toMatch(/[^\r]\n/);
    expect(readCostLog(text)).toMatchObject({
      rows: [
        { issue: 7, tokens: 1200, usd: 1 },
        { issue: 8, tokens: 50, usd: 0.004, url: row.url },
      ],
      unreadable: [12],
    });
    expect(writeCostLog(text, 'First', [])).toBe(text);
    expect(writeCostLog(text, 'Second', [])).toBe(text.replace('First', 'Second'));
  });

  it("ends with the table, where PLATE's workflow appends", () => {
    const appended = `${writeCostLog(undefined, 'Sum', [])}| 2027-01-01 | #3 | Feature | 9 | n/a | n/a | https://g.test/3 |\n`;
    expect(appended).toContain('---|\n| 2027');
    expect(readCostLog(appended).rows).toMatchObject([{ issue: 3, tokens: 9 }]);
  });

  it('is not rewritten when one of its markers has gone', () => {
    const text = writeCostLog(undefined, 'Sum', []).replace('<!-- plate:costs:end -->', '');
    expect(() => writeCostLog(text, 'Sum', [])).toThrow(/lacks one of the lines/);
  });
});

describe('the roll-up', () => {
  const issue = (number: number, ...labels: string[]): Relative => ({ number, title: 'A | b', labels, closed: true });
  const epic = issue(1, 'epic', 'epic: cart');
  const lineages = new Map([
    [1, [epic]],
    [2, [issue(2, 'feature'), epic]],
    [3, [issue(3, 'epic: cart')]],
    [4, [issue(4, 'epic: search')]],
    [5, [issue(5)]],
  ]);
  const usage = (tokens: number) => ({ tokens, usd: tokens / 1000 });
  const metered = { all: usage(7000), epics: { 1: usage(1000), 2: usage(2000) }, procedures: { audit: usage(500) } };
  const reports = [2, 2, 3, 4, 5].map((number, index) => ({
    ...usage(10 * (index + 1)),
    issue: number,
    day: '',
    url: '',
  }));

  it("counts each issue's last report once, under its parent's Epic or its label's", () => {
    const costs = { ...rollUp(metered, reports, lineages), notes: [] };
    expect(costLines(costs)).toEqual([
      'In all: 7,140 tokens ($7.14).',
      '#1 `A | b`: 3,050 tokens ($3.05), with 50 tokens ($0.05) from 2 USAGE REPORTs.',
      '`epic: search`: 40 tokens ($0.04), with 40 tokens ($0.04) from 1 USAGE REPORT.',
      'No Epic: 50 tokens ($0.05), with 50 tokens ($0.05) from 1 USAGE REPORT.',
      'The procedure `audit`: 500 tokens ($0.50).',
      'Other work of the engine: 3,500 tokens ($3.50).',
    ]);
    expect(costSummary(costs)).toContain('| #1 `A \\| b` |');
  });

  it.each([
    ['Epic: Cart', 3050],
    ['#1', 3050],
    ['search', 40],
    ['other', 0],
  ])('keeps only %s', (label, tokens) => expect(rollUp(metered, reports, lineages, label).total_tokens).toBe(tokens));
});

it('moves its bookmark only while the ledger has room for the issues that wait', () => {
  const waiting = Array.from({ length: MOST_WAITING }, (_, index) => 999_999_000 + index);
  const memo = writeBookmark('2027-01-08T10:00:00.000Z', [], waiting)!;
  expect(memo.length).toBeLessThanOrEqual(1100);
  expect(readBookmark(memo, [])).toEqual({ since: '2027-01-08T09:00:00.000Z', issues: waiting });
  expect(writeBookmark('2027-01-08T10:00:00.000Z', [], [...waiting, 1])).toBeUndefined();
  expect(readBookmark('edited by hand', [])).toEqual({ issues: [] });
});
