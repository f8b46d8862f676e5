import * as fc from 'fast-check';
import { Lexer, type Token, walkTokens } from 'marked';
import assert from 'node:assert/strict';
import { parseRequests } from '../../src/core/control/commands.js';
import { prose } from '../../src/core/draft/prose.js';
import { visibleText } from '../../src/core/spec/markdown.js';
import { oneLine, quote } from '../../src/core/text.js';
import { logLine } from '../../src/hosts/log-line.js';
import { fenced, fit, table } from '../../src/report/fit.js';
import type { Properties } from './properties.js';
import { anyText } from './texts.js';

/** Every token, as a parser of GitHub's Markdown finds them. */
function tokensOf(markdown: string): Token[] {
  const all: Token[] = [];
  void walkTokens(new Lexer({ gfm: true }).lex(markdown), (token) => void all.push(token));
  return all;
}

const kindsIn = (markdown: string) => tokensOf(markdown).map(({ type }) => type);

export const INERT: Properties = {
  'quoted text is one code span': fc.property(anyText, fc.integer({ min: 2, max: 80 }), (text, limit) => {
    const sentence = `It said ${quote(text, limit)}.`;
    assert.deepEqual(kindsIn(sentence), ['paragraph', 'text', 'codespan', 'text']);
    assert.ok(sentence.isWellFormed() && oneLine(text, limit).length <= limit);
  }),

  'fenced text is one code block, and gives no command': fc.property(anyText, (text) => {
    assert.deepEqual(kindsIn(`${fenced(text)}\nAfter`), ['code', 'paragraph', 'text']);
    assert.deepEqual(parseRequests(fenced(`${text}\n/plate go`), 1), []);
  }),

  "an agent's sentence links, mentions and formats nothing": fc.property(anyText, (text) => {
    for (const { type, raw } of tokensOf(`It said: ${prose(text)}`)) {
      assert.match(type, /^(paragraph|text|codespan)$/);
      if (type === 'text') assert.doesNotMatch(raw, /[@#<]|GH-\d\b(?<=\WGH-\d)/);
    }
  }),

  'a quoted cell stays in its column': fc.property(anyText, (text) => {
    const [{ rows }] = tokensOf(table(['A', 'B'], [[quote(text), 'last']])) as never as [
      { rows: { text: string }[][] },
    ];
    assert.deepEqual(
      rows.map((cells) => cells[1]?.text),
      ['last'],
    );
  }),

  'a log line is one line, and no workflow command': fc.property(anyText, (text) => {
    assert.doesNotMatch(logLine(text), /^\s*::|##\[|\p{Cc}/u);
  }),

  'a body that is cut fits, and keeps its start': fc.property(
    anyText,
    fc.integer({ min: 60, max: 300 }),
    (text, bytes) => {
      const cut = fit(`<!-- plate:plan -->\n${text.repeat(20)}`, bytes);
      assert.ok(Buffer.byteLength(cut) <= bytes && cut.startsWith('<!-- plate:plan -->\n') && cut.isWellFormed());
    },
  ),

  'what a reader of the page cannot see, no agent is shown': fc.property(
    anyText,
    anyText,
    fc.constantFrom(
      '<!-- CANARY -->',
      '![CANARY](a.png)',
      '<img alt="CANARY" src="a.png">',
      '<img alt="a>CANARY">',
      '![a\nCANARY](a.png)',
      '![a[b]CANARY](a.png)',
    ),
    (before, after, hidden) => {
      const body = `${before}${hidden}${after}`;
      const hides = tokensOf(body).some(({ type, raw }) => (type === 'image' || type === 'html') && raw === hidden);
      if (hides) assert.doesNotMatch(visibleText(body), /CANARY/);
      assert.doesNotMatch(visibleText(body), /\p{Default_Ignorable_Code_Point}/u);
    },
  ),
};
