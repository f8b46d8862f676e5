import * as fc from 'fast-check';
import assert from 'node:assert/strict';
import { Failure } from '../../src/core/failure.js';
import { apply } from '../../src/core/ledger/entries.js';
import { formatLedger, parseLedger } from '../../src/core/ledger/format.js';
import { parseResult } from '../../src/core/work/result.js';
import type { Properties } from './properties.js';
import { LEDGER, ORDER, type Reader, READERS, RESULT } from './readers.js';
import { anyJson, near } from './texts.js';

const SAVED = { crlf: (text: string) => text.replaceAll('\n', '\r\n'), bom: (text: string) => `\ufeff${text}` };

export function outcome({ read, refuses }: Pick<Reader, 'read' | 'refuses'>, text: string): unknown {
  try {
    return read(text);
  } catch (error) {
    if (!refuses || !(error instanceof Failure) || error.kind !== 'input') throw error;
    assert.ok(error.message.length < 10_000, 'A refusal is short enough to read.');
    return 'refused';
  }
}

export const READING: Properties = {
  ...Object.fromEntries(
    READERS.map((reader) => [
      `${reader.name}: ${reader.refuses ? 'read or refused' : 'always read'}${reader.ignores ? `, whatever its ${reader.ignores.join(' or ')}` : ''}`,
      fc.property(near(reader.samples), (text) => {
        const clean = outcome(reader, text);
        for (const how of reader.ignores ?? []) assert.deepEqual(outcome(reader, SAVED[how](text)), clean, how);
      }),
    ]),
  ),

  'no usage that a result may claim spoils the ledger, or lowers what has been spent': fc.property(
    anyJson,
    anyJson,
    (tokens, usd) => {
      const claim = RESULT.replace('"usage":null', () => `"usage":{"tokens":${tokens},"usd":${usd}}`);
      const usage = outcome({ read: (text) => parseResult(text).usage, refuses: true }, claim);
      if (usage === 'refused') return;
      const before = parseLedger(LEDGER, 'the ref');
      const after = parseLedger(
        formatLedger(apply(before, { kind: 'settle', hold: ORDER.hold, usage: usage as never, attempt: true })),
        'the ref',
      );
      assert.equal(after.paused, undefined);
      for (const [day, { tokens, usd }] of Object.entries(before.spend))
        assert.ok(after.spend[day]!.tokens >= tokens && after.spend[day]!.usd >= usd);
    },
  ),

  'a sealed ledger that was edited is refused, or in doubt, or the same': fc.property(
    near([formatLedger(parseLedger(LEDGER, 'the ref'))]),
    (text) => {
      const ledger = outcome({ read: () => parseLedger(text, 'the ref'), refuses: true }, text) as
        ReturnType<typeof parseLedger> | 'refused';
      if (ledger === 'refused' || ledger.paused?.doubt || !('seal' in JSON.parse(text))) return;
      assert.deepEqual(ledger, parseLedger(LEDGER, 'the ref'));
    },
  ),
};
