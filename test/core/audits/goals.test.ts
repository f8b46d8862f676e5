import { describe, expect, test } from 'vitest';
import { gapsOf } from '../../../src/core/goals/gaps.js';
import { readGoals } from '../../../src/core/goals/goals.js';
import { judgedGaps } from '../../../src/core/goals/judgement.js';
import { withoutState } from '../../../src/core/goals/state-block.js';
import { stateLines, withState } from '../../../src/core/goals/state.js';
import { GOALS, PAGE } from '../../fixtures/goals.js';

const exists = (path: string) => ['src', 'src/shared.mjs', 'docs', 'docs/a b.md'].includes(path);
const gaps = (text: string) => gapsOf(readGoals(GOALS, text), exists);
const outcomes = (text: string) => readGoals(GOALS, `## How we intend to succeed\n\n${text}`).outcomes;

describe('reading the page', () => {
  test.each([
    ['as written', PAGE],
    ['with a byte-order mark and CRLF', `\uFEFF${PAGE.replaceAll('\n', '\r\n')}`],
    ['with decorated headings', PAGE.replace('## Mission', '## 1. 🎯 MISSION').replace('& Evidence', 'and evidence')],
  ])('a whole page %s has no gap', (_, text) => {
    expect(gaps(text)).toEqual([]);
    expect(readGoals(GOALS, text).outcomes.map(({ name }) => name)).toEqual(['Fast checkout', 'Honest stock']);
  });

  test.each([
    ['- **Fast** — in a minute\n- [x] Done\n- ~~Dropped~~\n- TBD', ['Fast']],
    ['### Fast\n\nIn a minute.\n\n### Honest\n\nAlways.', ['Fast', 'Honest']],
    ['We sell more.\n\nWe lose less.', ['We sell more.', 'We lose less.']],
    ['- Goal: speed\n- Goal: trust', ['Goal: speed', 'Goal: trust']],
  ])('outcomes of %j', (text, names) => {
    expect(outcomes(text).map(({ name }) => name)).toEqual(names);
  });

  test('an outcome keeps its id when its measure or its form changes', () => {
    expect(outcomes('- **Fast Checkout**: ten seconds')[0]?.id).toBe(readGoals(GOALS, PAGE).outcomes[0]?.id);
  });

  test.each([
    ['Let small shops sell online in an afternoon.', '<!-- why? -->\nTODO', ['missing-section']],
    ['`src/shared.mjs`', '`src/gone.mjs`', ['dead-evidence']],
    ['`src/shared.mjs`', '[proof](../proof.md#top)', ['dead-evidence']],
    [
      '`src/shared.mjs`',
      '[a](../a%20b.md), [b](https://a.example/b.md), [c](Home), [d](/src/), [e](../../../x.md), `vercel/next.js`',
      [],
    ],
    ['None today.', '- Do we ship abroad?\n- Do we take cash? #12\n- [x] Do we sell?\n- A remark', ['open-question']],
  ])('replacing %j with %j', (old, text, kinds) => {
    expect(gaps(PAGE.replace(old, text)).map(({ kind }) => kind)).toEqual(kinds);
  });
});

describe("the agent's gaps", () => {
  const goals = readGoals(GOALS, PAGE);
  const outcome = goals.outcomes[0]?.id;
  const keys = (...found: object[]) => {
    const judged = judgedGaps(`Done.\n\`\`\`json\n${JSON.stringify({ gaps: found })}\n\`\`\``, goals);
    return typeof judged === 'string' ? judged : judged.map(({ key }) => key);
  };

  test('have one key for an outcome, however they are worded', () => {
    const once = keys({ outcome, question: 'How fast is it?' });
    expect(once).toHaveLength(1);
    expect(keys({ outcome, question: 'What is its speed?' }, { outcome, question: 'And why?' })).toEqual(once);
  });

  test('are dropped for an invented outcome, and refused when malformed', () => {
    expect(keys({ outcome: 'world-peace', question: 'When?' })).toEqual([]);
    expect(keys({ outcome })).toContain('`gaps.0.question` is missing');
    expect(judgedGaps('Checkout lacks a provider.', goals)).toBe('It has no JSON block.');
  });
});

describe('the state block', () => {
  const epic = { number: 1, url: 'https://a.example/1', children: { total: 2, completed: 1 } };
  const lines = stateLines({ epics: [{ ...epic, title: 'Cart <!-- plate:state-end --> `@all`' }] });
  const words = (text: string) => text.replace('## Current State & Evidence', '').split(/\s+/).filter(Boolean);

  test.each([
    ['a usual page', PAGE],
    ['CRLF and a byte-order mark', `\uFEFF${PAGE.replaceAll('\n', '\r\n')}`],
    ['no such section', PAGE.replace(/## Current[^#]*/, '')],
    ['the section last, with no final newline', PAGE.replace(/\n+## Open[^#]*/, '')],
    ['a heading in code, and a rule', PAGE.replace('## Open', '```\n## Code\n```\n\n---\n## Open')],
  ])("goes into its section, keeps people's text and converges: %s", (_, text) => {
    const once = withState(text, lines);
    expect(once).toMatch(/## Current State & Evidence(?![^]*## Open[^]*state-begin)[^]*1 of 2 sub-issues closed/);
    expect(words(withoutState(once))).toEqual(words(text));
    expect(readGoals(GOALS, once)).toEqual(readGoals(GOALS, text));
    expect(/(?<!\r)\n/.test(once)).toBe(!text.includes('\r'));
    expect(withState(once, lines)).toBe(once);
    expect(withoutState(withState(once, ['- Other']))).toBe(withoutState(once));
  });

  test('is not added with nothing to say, nor rewritten after a formatter', () => {
    expect(withState(PAGE, [])).toBe(PAGE);
    const formatted = withState(PAGE, lines).replace('- Open: ', '* Open:\n  ');
    expect(withState(formatted, lines)).toBe(formatted);
  });
});
