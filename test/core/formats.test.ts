import { expect, it } from 'vitest';
import { parseConfig } from '../../src/core/config/config.js';
import { parseRequests } from '../../src/core/control/commands.js';
import { apply } from '../../src/core/ledger/entries.js';
import { findLedgerBlock, ledgerBlock, parseLedger } from '../../src/core/ledger/format.js';
import { emptyLedger, type Hold, total } from '../../src/core/ledger/ledger.js';
import { marker, markerKey } from '../../src/core/markers.js';
import { branchName, issueOfBranch } from '../../src/core/stack/branches.js';
import { after, DAY } from '../../src/core/time.js';
import { decodeOrder, encodeOrder } from '../../src/core/work/order.js';
import { logLine } from '../../src/hosts/log-line.js';
import { fit } from '../../src/report/fit.js';

const at = '2027-01-01T23:59:00.000Z';
const owner = { host: 'cli', run: 0, attempt: 0, place: 'here', pid: 1 } as const;
const hold: Hold = {
  id: 'build-10-a',
  kind: 'build',
  issue: 10,
  owner,
  tokens: 100,
  usd: 0.1,
  at,
  deadline: at,
  base: 'a'.repeat(40),
  on: 'main',
};

it('reads back a ledger whose text holds fences and markers, from a body saved with CRLF', () => {
  const reason = '```\n<!-- plate:ledger:end -->\n<!-- plate:ledger:begin -->';
  const ledger = apply(apply(emptyLedger(), { kind: 'hold', hold }), {
    kind: 'item',
    issue: 10,
    set: { failed: { reason } },
  });
  const body = `Dashboard\n\n${ledgerBlock(ledger)}`.replaceAll('\n', '\r\n');
  expect(parseLedger(findLedgerBlock(body)!, 'test')).toEqual(ledger);
});

it('refuses a ledger from a newer release', () => {
  expect(() => parseLedger('{"format":2}', 'the ref')).toThrow('written by a newer release');
});

it("counts spend on its hold's day, and folds old days into a total", () => {
  let ledger = emptyLedger();
  for (let day = 0; day < 40; day++) {
    ledger = apply(ledger, { kind: 'settle', hold: { ...hold, at: after(at, day * DAY) }, usage: hold, attempt: true });
  }
  expect(Object.keys(ledger.spend)).toHaveLength(31);
  expect(Object.keys(ledger.spend).at(-1)).toBe('2027-02-09');
  expect(total([ledger.earlier, ...Object.values(ledger.spend)])).toEqual({ tokens: 4000, usd: 4 });
});

it('reads back an order, and names one that is not', () => {
  const order = { hold, engine: parseConfig(undefined).engine, policy: hold.base, brief: 'Bâtir ☄️' };
  expect(decodeOrder(encodeOrder(order))).toEqual(order);
  expect(() => decodeOrder('nonsense')).toThrow('Input `order` is not a work order');
});

it.each([
  ['☄️ Trace: Café au lait, twice over', 'trace/7-cafe-au-lait-twice'],
  ['購入', 'trace/7-trace'],
])('names a branch for %s, and finds its issue again', (title, name) => {
  expect(branchName('trace', { number: 7, title })).toBe(name);
  expect(issueOfBranch(name)).toBe(7);
});

it('finds a marker only at the very start', () => {
  expect([markerKey(`${marker('plan')}\nText`), markerKey(`> ${marker('plan')}`)]).toEqual(['plan', undefined]);
});

it.each([
  ['/plate go', [{ name: 'go', subject: 1 }]],
  ['Thanks!\r\n/plate  Retry #12.', [{ name: 'retry', subject: 12 }]],
  ['Use `/plate go` when ready', []],
  ['/plates go', []],
  [`${marker('plan')}\n/plate go`, []],
])('reads the commands in %j', (body, requests) => {
  expect(parseRequests(body, 1)).toMatchObject(requests);
});

it('keeps workflow commands out of a log line', () => {
  expect(logLine('a\n::stop-commands::x ##[error]b \u001b[2J')).toBe('- a ::stop-commands::x ## [error]b [2J');
});

it('cuts a body to a number of bytes, at a line', () => {
  const cut = fit('ééééé\n'.repeat(100), 100);
  expect(Buffer.byteLength(cut)).toBeLessThanOrEqual(100);
  expect(cut).toMatch(/^(ééééé\n)+\n_Cut short/);
});
