import { marked } from 'marked';
import { expect, it } from 'vitest';
import { parseRequests } from '../../src/core/control/commands.js';
import { withDrafted } from '../../src/core/draft/adopt.js';
import { epicParts, planLines, withNumbers } from '../../src/core/draft/bodies.js';
import { draftBrief } from '../../src/core/draft/brief.js';
import { type Outline, readOutline } from '../../src/core/draft/outline.js';
import { rehearse } from '../../src/core/draft/rehearse.js';
import { slotsOf } from '../../src/core/draft/slots.js';
import { readAims } from '../../src/core/spec/tree.js';
import { answerWith, wishList } from '../fixtures/outlines.js';
import { present } from '../fixtures/present.js';

const TREE = { paths: ['src', 'src/shared.mjs', 'src/cart.js'], opaque: [] };

function faultsOf(message: string): string[] {
  const answer = readOutline(message);
  return 'faults' in answer ? answer.faults : rehearse(answer as Outline, TREE);
}

const first = (outline: Outline) => present(outline.features[0]);
const traceAt = (outline: Outline, index: number) => present(first(outline).traces[index]);
const scenario = (outline: Outline) => present(first(outline).stories[0]?.scenarios[0]);

it("passes a sound outline, and the brief's own example", () => {
  expect([faultsOf(answerWith(wishList())), faultsOf(draftBrief('An idea'))]).toEqual([[], []]);
  expect(planLines(first(wishList())).join()).toMatch(/Skeleton.*Deepening.*Extension/);
});

it.each<[string, (outline: Outline) => unknown, RegExp]>([
  ['an unclaimed scenario', (o) => first(o).traces.pop(), /`An item goes` of Feature `Keep a list` is claimed by no/],
  ['an unknown claim', (o) => traceAt(o, 1).scenarios.push('Nope'), /Trace `No twins` claims `Nope`, which is not/],
  ['a double claim', (o) => traceAt(o, 1).scenarios.push('An item is saved'), /Trace `Save`, Trace `No twins`/],
  ['two stories in a Trace', (o) => traceAt(o, 0).scenarios.push(...present(first(o).traces.pop()).scenarios), /story/],
  ['a missing file', (o) => traceAt(o, 0).changes.push('src/gone.js'), /`src\/gone.js`, which is not on the target/],
  ['steps that are not Gherkin', (o) => (scenario(o).steps = ['Given a', 'and so on', 'Whatever']), /cannot be read/],
  ['a link forwards', (o) => (traceAt(o, 1).buildsOn = [3]), /only earlier Traces/],
  ['a Feature after itself', (o) => (first(o).after = [1]), /only earlier Features/],
  ['no goal', (o) => (o.goal = ' '), /`goal`/],
  ['too many Features', (o) => (o.features = Array.from({ length: 7 }, () => first(o))), /1 to 6 entries/],
])('finds %s', (_, spoil, expected) => {
  const outline = wishList();
  spoil(outline);
  expect(faultsOf(answerWith(outline)).join('\n')).toMatch(expected);
});

it('names what is wrong with a message that holds no outline, and passes on a question', () => {
  expect([faultsOf('Done!'), faultsOf('```json\n{ "title": \n```')].flat()).toEqual([
    expect.stringContaining('no `json` block'),
    expect.stringContaining('invalid end of input'),
  ]);
  expect(readOutline('{ "unclear": "Which page?" }')).toEqual({ unclear: 'Which page?' });
});

it.each([
  'Closes #1 for @octocat, see https://example.test/a/b/issues/2 or GH-3',
  'Blocked by #1\n\n## Trace Plan\n<!-- plate:plan --> <img src=x> </details>',
  '``` a "quoted" | [link](x) `@a`@b *c* snake_case $x$ &#64;d',
])('keeps %j as text wherever the agent puts it', (text) => {
  const outline = wishList();
  Object.assign(outline, { goal: text, assumptions: [text] });
  Object.assign(first(outline), { title: text });
  Object.assign(present(first(outline).stories[0]), { name: text, story: `As a user ${text}`, criteria: [text] });
  Object.assign(scenario(outline), { name: text, steps: [`Given ${text}`] });
  Object.assign(traceAt(outline, 0), { title: text, scenarios: [text], approach: [text] });
  expect(faultsOf(answerWith(outline))).toEqual([]);
  for (const { body } of slotsOf(outline)) {
    const html = marked.parse(
      body(() => 99),
      { async: false },
    );
    expect(html).not.toContain('<!--');
    expect(html.replace(/<code[^>]*>[^<]*<\/code>|#99|&#39;/g, '')).not.toMatch(/@|#\d|GH-|<(a|img|em)\b|\$/);
    expect(html.split('</details>').length).toBe(html.split('<details>').length);
  }
});

it('numbers lines once, whatever their endings', () => {
  const lines: [string, number][] = [['1. [ ] a', 7]];
  expect(withNumbers(withNumbers('x\r\n1. [ ] a\r\nmine', lines), lines)).toBe('x\r\n1. [ ] a #7\r\nmine');
});

it("adds only what an existing Epic lacks, above its author's text", () => {
  const own = '## Goal\r\n\r\nMy goal\r\n\r\n## Bounded Context\r\n\r\n<!-- fill in -->\r\n';
  const write = { kind: 'adoptEpic', issue: 1, ...epicParts(wishList()) } as const;
  const body = withDrafted(own, write);
  expect(readAims({ body })).toMatchObject({ goal: 'My goal', boundedContext: 'The catalogue.' });
  expect([body.endsWith(own), withDrafted(body, write)]).toEqual([true, body]);
});

it('takes a bare number after `draft` as words', () => {
  const read = (body: string) => parseRequests(body, 5).map(({ subject, text }) => [subject, text]);
  expect(['/plate draft 404 page', '/plate draft #7 small', '/plate go 7'].flatMap(read)).toEqual([
    [5, '404 page'],
    [7, 'small'],
    [7, ''],
  ]);
});
