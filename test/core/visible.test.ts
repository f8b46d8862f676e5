import { expect, it } from 'vitest';
import { parseRequests } from '../../src/core/control/commands.js';
import { visibleText } from '../../src/core/spec/visible.js';

it.each([
  ['![a [b [c]] hidden](x.png)', '(x.png)'],
  [`![${'hidden '.repeat(500)}\n\\] more](x.png)`, '(x.png)'],
  ['<img alt="a > hidden">', ''],
  ['[//]: # (hidden)', ''],
  ['\\`<!-- hidden -->`', '\\``'],
  ['``a`<!-- hidden -->`', '``a``'],
  ['<div>\n`<!-- hidden -->`', '<div>\n``'],
  ['a ``` <!-- hidden -->\n\n```', 'a ``` \n\n```'],
  ['```<!-- hidden -->\n```', '```\n```'],
  ['Keep `<!-- a -->` and ``![b](c)``', undefined],
  ['- a\n\n  ~~~html\n  <!-- a -->\n\n  ~~~\n\n[link](x) ![ b', undefined],
])('shows of %j what GitHub shows', (body, shown = body) => {
  expect(visibleText(body)).toBe(shown);
});

it('hides alt text after a backslash that an invisible character keeps from escaping it', () => {
  expect(visibleText('\\\u202e![CANARY](a.png)')).not.toContain('CANARY');
  expect(visibleText('\\\\\u202e![CANARY](a.png)')).not.toContain('CANARY');
  expect(visibleText('\\![shown](a.png)')).toContain('shown');
});

it("takes no command from the engine's own comment, though a byte-order mark comes first", () => {
  expect(parseRequests('\ufeff<!-- plate:plan -->\n\n/plate go', 1)).toEqual([]);
});
