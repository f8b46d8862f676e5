import { expect, it } from 'vitest';
import { parseRequests } from '../../src/core/control/commands.js';
import { visibleText } from '../../src/core/spec/visible.js';

it('hides alt text after a backslash that an invisible character keeps from escaping it', () => {
  expect(visibleText('\\\u202e![CANARY](a.png)')).not.toContain('CANARY');
  expect(visibleText('\\\\\u202e![CANARY](a.png)')).not.toContain('CANARY');
  expect(visibleText('\\![shown](a.png)')).toContain('shown');
});

it("takes no command from the engine's own comment, though a byte-order mark comes first", () => {
  expect(parseRequests('\ufeff<!-- plate:plan -->\n\n/plate go', 1)).toEqual([]);
});
