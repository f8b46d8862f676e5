import { expect, it } from 'vitest';
import { readMessage } from '../../src/core/passes/message.js';
import { readResult } from '../../src/core/work/result.js';

it.each(['', 'All done. The diagnosis was right, and nothing NEEDS_INPUT here.', 'Revealed: nothing — plan held.'])(
  'finds nothing in %j',
  (text) => expect(readMessage(text)).toEqual({ revealed: [] }),
);

it.each([
  'NEEDS_INPUT\ntrace: #10\nquestion: Round up\n  or down?\noptions:\n- Up\n- Down\ncontext: The spec is silent.\n\nThanks.',
  'I stopped.\r\n\r\n**NEEDS_INPUT**\r\n**Question:** Round up or down?\r\n**Options:** Up | Down\r\n**Context:** The spec is silent.',
  '```\nNEEDS_INPUT\nquestion: Round up or down?\ncontext: The spec is silent.\noptions:\n  1. Up\n  2. Down\n```\nBye.',
])('reads the question in %j', (text) => {
  expect(readMessage(text).blocked).toEqual({
    question: 'Round up or down?',
    options: ['Up', 'Down'],
    context: 'The spec is silent.',
  });
});

it('takes the prose of a blocker with no fields as its question', () => {
  expect(readMessage('NEEDS_INPUT\nI need the Stripe key.').blocked?.question).toBe('I need the Stripe key.');
});

it('reads what was revealed, up to the marker', () => {
  const text =
    'Done.\n\n## Revealed\n\n- Prices are\n  in cents\n- None of the carts persist\n<!-- high-agency:continue -->';
  expect(readMessage(text)).toMatchObject({
    revealed: ['Prices are in cents', 'None of the carts persist'],
    marker: {},
  });
});

it('cuts a huge message down to what a result may hold', () => {
  const bullets = `\n- ${'long '.repeat(500)}`.repeat(50);
  const { blocked, revealed } = readMessage(
    `Revealed:${bullets}\nNEEDS_INPUT\nquestion:${bullets}\noptions:${bullets}\ncontext:${bullets}`,
  );
  const result = readResult({ format: 1, hold: 'h', usage: null, blocked, revealed }, 'result');
  expect(JSON.stringify(result).length).toBeLessThan(2000);
});
