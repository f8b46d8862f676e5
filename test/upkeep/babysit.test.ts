import { describe, expect, it } from 'vitest';
import { isUnanswered, type ReviewedPull, whyHandsOff } from '../../src/core/babysit/consent.js';
import { claimedIn, inScope, type Lines, type Remark, remarkOf } from '../../src/core/babysit/feedback.js';
import { isOffLimits } from '../../src/core/babysit/paths.js';
import { NOT_BABYSAT, type Pushed, pushedIn, readRecord } from '../../src/core/babysit/record.js';
import { applyEdits, type Edit, editOf, isContested, suggestionsIn } from '../../src/core/babysit/suggestions.js';
import { babysitComment, babysitMessage } from '../../src/report/babysit.js';
import { around } from './around.js';

function remark(body: string, lines: Lines = [2, 2], author = 'ada'): Remark {
  const origin = { commit: 'head', lines };
  return { id: 'T', key: 'k', path: 'a.txt', outdated: false, lines, origin, comments: [{ author, body }] };
}

const suggesting = (lines: Lines, ...text: string[]) => remark(['```suggestion', ...text, '```'].join('\r\n'), lines);

function applied(file: string, ...remarks: Remark[]): string {
  const edits = remarks.map((one) => editOf(one, { now: file, then: file }));
  const refusal = edits.find((edit) => typeof edit === 'string');
  return refusal ?? applyEdits(file, edits as Edit[]);
}

describe('a suggestion', () => {
  it.each<[string, string, Remark[], string]>([
    ['one line', 'a\nb\nc\n', [suggesting([2, 2], '\tB $& ')], 'a\n\tB $& \nc\n'],
    ['several lines', 'a\nb\nc\n', [suggesting([1, 2], 'x', 'y', 'z')], 'x\ny\nz\nc\n'],
    ['no lines, which deletes', 'a\nb\nc\n', [suggesting([2, 2])], 'a\nc\n'],
    ['an empty line', 'a\nb\nc\n', [suggesting([2, 2], '')], 'a\n\nc\n'],
    ['a CRLF file with a BOM', '\ufeffa\r\nb\r\n', [suggesting([1, 1], 'x', 'y')], '\ufeffx\r\ny\r\nb\r\n'],
    ['mixed endings', 'a\nb\r\nc\n', [suggesting([2, 2], 'B')], 'a\nB\r\nc\n'],
    ['a last line with no ending', 'a\r\nb', [suggesting([2, 2], 'x', 'y')], 'a\r\nx\r\ny'],
    ['two in a file', 'a\nb\nc\n', [suggesting([1, 1], 'x', 'y'), suggesting([3, 3], 'C')], 'x\ny\nb\nC\n'],
    ['the same one twice', 'a\nb\n', [suggesting([1, 1], 'a', 'x'), suggesting([1, 1], 'a', 'x')], 'a\nx\nb\n'],
    ['one already made', 'a\nx\nb\n', [suggesting([1, 1], 'a', 'x')], 'the file already reads so'],
    ['lines past the end', 'a\n', [suggesting([2, 2], 'x')], 'its lines cannot be found'],
    ['reordering marks', 'a\nb\n', [suggesting([2, 2], 'x\u202e')], 'it holds invisible characters'],
    [
      'a large one',
      'a\nb\n',
      [suggesting([2, 2], ...'x'.repeat(21).split(''))],
      'it is larger than 20 lines or 4000 characters',
    ],
    [
      'alternatives',
      'a\nb\n',
      [suggesting([2, 2], 'x', '```', '```suggestion', 'y')],
      'it offers more than one suggestion',
    ],
  ])('%s', (_, file, remarks, result) => expect(applied(file, ...remarks)).toBe(result));

  it('follows its lines down the file, but not onto other code', () => {
    const then = 'a\nb\nc\nd\ne\n';
    const moved: Remark = { ...suggesting([3, 3], 'C'), lines: [4, 4] };
    expect(editOf(moved, { now: `0\n${then}`, then })).toMatchObject({ lines: [4, 4] });
    expect(editOf(moved, { now: '0\na\nB\nc\nd\ne\n', then })).toBe('the code there has changed since');
    expect(editOf(moved, { now: `0\n${then}` })).toBe('its lines cannot be found');
  });

  it('is contested by another on any of its lines', () => {
    const file = { now: 'a\nb\nc\nd\n', then: 'a\nb\nc\nd\n' };
    const all = [suggesting([1, 2], 'x'), suggesting([2, 3], 'y'), suggesting([4, 4], 'z'), suggesting([4, 4], 'z')];
    const edits = all.map((one) => editOf(one, file) as Edit);
    expect(edits.map((edit) => isContested(edit, edits))).toEqual([true, true, false, false]);
  });

  it.each([
    ['````suggestion\n```js\nx\n```\n````', [['```js', 'x', '```']]],
    ['- Try:\n  ```suggestion\n    x\n  ```', [['  x']]],
    ['> ```suggestion\n> x\n> ```', []],
    ['````md\n```suggestion\nx\n```\n````', []],
    ['<!--\n```suggestion\nx\n```\n-->', []],
    ['<!-- start -->\n```suggestion\n<!-- x -->\n```', [['<!-- x -->']]],
    ['```suggestion\nx', []],
  ])('is found only where a reader sees one: %j', (body, found) => expect(suggestionsIn(body)).toEqual(found));
});

it.each([
  ['src/cart.ts', [false, false, false]],
  ['package.json', [true, false, false]],
  ['src/auth/login.ts', [true, true, false]],
  ['.github/workflows/ci.yml', [true, true, true]],
  ['docs/CURRENT.md', [true, true, true]],
  ['src/Secrets.ts', [true, true, true]],
  ['legal/terms.txt', [true, true, true]],
])('keeps off %s at low, medium and high: %j', (path, expected) => {
  const engine = { protected_paths: ['legal'], risk_rules: [] };
  expect((['low', 'medium', 'high'] as const).map((most) => isOffLimits(path, engine, most))).toEqual(expected);
});

describe('feedback', () => {
  const said = (...authors: string[]) => ({
    ...remark(''),
    comments: authors.map((author) => ({ author, body: author })),
  });
  const heard = (...authors: string[]) => remarkOf(said(...authors), (login) => login !== 'eve');

  it("is the same with or without an outsider's replies, and is nothing in an outsider's thread", () => {
    expect(heard('ada', 'eve')).toEqual(heard('ada'));
    expect(heard('ada', 'bob')?.key).not.toBe(heard('ada')?.key);
    expect(heard('eve', 'ada')).toBeUndefined();
  });

  it.each([
    ['all', [true, true, true]],
    ['bot-only', [false, true, true]],
    ['human-only', [true, false, false]],
  ] as const)('in the scope %s', (scope, expected) =>
    expect(['ada', 'lint[bot]', 'Devin-AI'].map((login) => inScope(scope, login))).toEqual(expected),
  );

  it.each([
    ['Done.', undefined],
    ['Addressed: none', []],
    ['Not 00000000.\n**Addressed:** `0123abcd`, ffffffff', ['0123abcd', 'ffffffff']],
    ['Addressed:\r\n- 0123abcd\r\n\r\nLeft ffffffff.', ['0123abcd']],
  ])('is claimed by %j', (message, keys) => expect(claimedIn(message)).toEqual(keys));
});

const PUSHED: Pushed = { by: 'repair', done: ['0123abcd'], tried: ['ffffffff'] };

describe('a pull request', () => {
  const pull: ReviewedPull = {
    ...{ number: 7, title: 'Wipe the cache', author: 'bob', branch: 'cache', head: 'head', labels: [] },
    ...{ draft: false, queued: false, hasFeedback: true, commits: [{ oid: 'head', message: 'Wipe' }] },
  };
  const standing = { trusted: true, protected: false, carries: false };

  it.each<[Partial<ReviewedPull & typeof standing>, string | undefined]>([
    [{}, undefined],
    [{ draft: true, carries: true, labels: ['driver:agent'] }, undefined],
    [{ branch: undefined }, 'fork'],
    [{ trusted: false, labels: ['driver:agent'] }, 'lacks write access'],
    [{ protected: true }, 'protected'],
    [{ branch: 'main' }, 'default branch'],
    [{ branch: 'release/1.2' }, 'release'],
    [{ labels: ['driver:agent', 'driver:human'] }, 'driver:human'],
    [{ labels: ['need:human-review'] }, 'need:human-review'],
    [{ labels: ['risk:critical'] }, 'critical'],
    [{ queued: true }, 'queue'],
    [{ draft: true }, 'unfinished'],
    [{ title: '[WIP] Cache' }, 'unfinished'],
    [{ labels: ['do not merge'] }, 'unfinished'],
    [{ carries: true }, 'based on it'],
  ])('with %j is kept off for: %s', (change, why) =>
    expect(whyHandsOff(around, { ...pull, ...change }, { ...standing, ...change })).toEqual(
      why && expect.stringContaining(why),
    ),
  );

  it("is its author's to repair once they have replied or pushed", () => {
    const then = (message: string) => ({ ...pull, commits: [...pull.commits, { oid: 'next', message }] });
    expect(isUnanswered(pull, remark('Rename it.'))).toBe(true);
    expect(isUnanswered(pull, remark('I will.', [2, 2], 'bob'))).toBe(false);
    expect(isUnanswered(then('More'), remark('Rename it.'))).toBe(false);
    expect(isUnanswered({ ...then('More'), labels: ['driver:agent'] }, remark('Rename it.'))).toBe(true);
    expect(isUnanswered(then(babysitMessage(7, PUSHED, false)), remark('Rename it.'))).toBe(true);
  });

  it('has a record in our comment and in our commits that reads back', () => {
    const record = { ...NOT_BABYSAT, repairs: 2, done: ['a'], history: ['Said `-->` and `é`.'] };
    expect(readRecord(babysitComment(record, [], 'app[bot]').replaceAll('\n', '\r\n'))).toEqual(record);
    expect(readRecord('<!-- plate:babysat e30= -->')).toBeUndefined();
    expect([7, 8].map((number) => pushedIn(number, babysitMessage(7, PUSHED, true)))).toEqual([PUSHED, undefined]);
  });
});
