import * as fc from 'fast-check';
import JSON5 from 'json5';
import assert from 'node:assert/strict';
import { readRecord, recordBlock } from '../../src/core/babysit/record.js';
import { suggestionsIn } from '../../src/core/babysit/suggestions.js';
import { readCostLog, writeCostLog } from '../../src/core/costs/cost-log.js';
import { readUsageBlock } from '../../src/core/costs/usage-report.js';
import { withState } from '../../src/core/goals/state.js';
import { apply } from '../../src/core/ledger/entries.js';
import { findLedgerBlock, ledgerBlock, parseLedger } from '../../src/core/ledger/format.js';
import { emptyLedger } from '../../src/core/ledger/ledger.js';
import { readMessage } from '../../src/core/passes/message.js';
import { readManaged, writeManaged } from '../../src/core/procedures/managed.js';
import { evidenceOf, problem } from '../../src/core/proof/evidence.js';
import { readJunit } from '../../src/core/proof/junit.js';
import { tickPlan } from '../../src/core/reaim/edit-plan.js';
import { isRecord } from '../../src/core/schema.js';
import { setValue } from '../../src/core/setup/json-edit.js';
import { splice, splitLines } from '../../src/core/spec/lines.js';
import { branchName, issueOfBranch } from '../../src/core/stack/branches.js';
import { completedIn, withCompleted } from '../../src/core/stack/closing.js';
import { decodeOrder, encodeOrder } from '../../src/core/work/order.js';
import { parseResult } from '../../src/core/work/result.js';
import { historyComment } from '../../src/report/dashboard.js';
import { fenced } from '../../src/report/fit.js';
import { PAGE } from '../fixtures/goals.js';
import type { Properties } from './properties.js';
import { COST_LOG, FEATURE, ORDER, READERS } from './readers.js';
import { anyText, near } from './texts.js';

const number = fc.integer({ min: 1, max: 999_999_999 });
const texts = fc.array(anyText, { maxLength: 3 });
const long = fc.tuple(anyText, fc.constantFrom(1, 400)).map(([text, times]) => text.repeat(times));
/** As GitHub returns a body that someone has saved in a browser, or as it was. */
const ending = fc.constantFrom('\n', '\r\n');
const messages = near(READERS.find(({ name }) => name === "agent's message")!.samples);
const json = (value: unknown) => JSON.parse(JSON.stringify(value));

export const ROUND_TRIPS: Properties = {
  'a ledger comes back from under any dashboard, whatever text it holds': fc.property(
    anyText,
    anyText,
    ending,
    (reason, dashboard, end) => {
      const ledger = apply(emptyLedger(), { kind: 'item', issue: 10, set: { failed: { reason } } });
      const body = `${dashboard}\n\n${ledgerBlock(ledger)}`.replaceAll('\n', end);
      assert.deepEqual(parseLedger(findLedgerBlock(body)!, 'the Discussion'), ledger);
    },
  ),

  'an order comes back': fc.property(long, (brief) => {
    assert.deepEqual(decodeOrder(encodeOrder({ ...ORDER, brief })), json({ ...ORDER, brief }));
  }),

  'a result is accepted whatever the agent and the tests said': fc.property(messages, long, (message, said) => {
    const { blocked, revealed } = readMessage(message.replace('Which tax?', () => said));
    const scenarios = [{ scenario: said, test: said, file: said, result: 'failed' as const }];
    const evidence = evidenceOf(ORDER.policy, {
      problems: [problem('no-report', said)],
      detail: said,
      flakes: [said],
      scenarios,
    });
    const result = json({ format: 1, hold: 'a', usage: null, blocked, revealed, evidence });
    assert.deepEqual(parseResult(JSON.stringify(result)), result);
  }),

  "our part of a body comes back unedited, with people's text around it": fc.property(
    anyText,
    anyText,
    anyText,
    ending,
    (text, key, more, end) => {
      fc.pre(!more.includes('plate:end'));
      const body = writeManaged('finding-1', { before: 'Mine.\n', text, after: more, notes: { key } });
      const read = readManaged(body.replaceAll('\n', end), 'finding')!;
      assert.deepEqual(
        [read.edited, read.notes.key, read.before, read.after],
        [false, key, `Mine.${end}`, more.replaceAll('\n', end)],
      );
    },
  ),

  "a pull request's record and closing lines come back": fc.property(
    texts,
    anyText,
    fc.array(number),
    ending,
    (history, body, closes, end) => {
      const record = { repairs: 1, commits: 2, done: history, tried: [], history };
      assert.deepEqual(readRecord(`${body}\n${recordBlock(record)}\n`.replaceAll('\n', end)), record);
      assert.deepEqual(completedIn(withCompleted(body, closes).replaceAll('\n', end)), closes);
      assert.equal(withCompleted(withCompleted(body, closes), []), body);
    },
  ),

  'a branch is safe to name, and leads back to its issue': fc.property(number, anyText, (issue, title) => {
    const name = branchName('trace', { number: issue, title });
    assert.match(name, /^trace\/\d+(-[a-z\d]+)+-?$/);
    assert.equal(issueOfBranch(name), issue);
  }),

  'usage comes back from a history comment and from the cost log': fc.property(
    number,
    fc.nat({ max: 999_999 }),
    near([COST_LOG]),
    (tokens, cents, log) => {
      const [usd, at] = [cents / 100, '2027-01-01T00:00:00.000Z'];
      assert.deepEqual(readUsageBlock(historyComment(['Done.'], { tokens, usd }, {} as never, at, at)), {
        tokens,
        usd,
        duration: '00:00:00',
      });
      fc.pre(!log.includes('plate:costs'));
      const url = 'https://example.com/new';
      const { rows } = readCostLog(
        writeCostLog(log, 'Summary', [{ issue: 7, day: '2027-01-03', type: 'Bug', tokens, usd, url }]),
      );
      assert.deepEqual(
        rows.filter((row) => row.url === url).map((row) => [row.issue, row.tokens]),
        [[7, tokens]],
      );
      assert.deepEqual(
        rows.filter((row) => row.url !== url),
        readCostLog(log).rows,
      );
    },
  ),

  "a test's name comes back from JUnit": fc.property(anyText, fc.boolean(), (text, failed) => {
    const name = `it ${text.replace(/[\s\p{Cc}>]+/gu, '')} works`;
    const escaped = name.replace(/[&<"]/g, (mark) => `&#${mark.charCodeAt(0)};`);
    const xml = `<testsuite><testcase name="${escaped}">${failed ? '<failure/>' : ''}</testcase></testsuite>`;
    assert.deepEqual(readJunit(xml), [{ path: [name], file: undefined, status: failed ? 'failed' : 'passed' }]);
  }),

  'a suggestion comes back line for line': fc.property(anyText, ending, (code, end) => {
    assert.deepEqual(suggestionsIn(fenced(code, 'suggestion').replaceAll('\n', end)), [code.split('\n')]);
  }),

  'ticking a plan changes nothing but boxes, and twice is as once': fc.property(
    near([FEATURE]),
    ending,
    (typed, end) => {
      const body = typed.replaceAll('\n', end);
      const ticked = tickPlan(body, [10, 11], undefined);
      assert.equal(splice(splitLines(body), [0, 0], []), body);
      assert.equal(ticked.replaceAll('[x]', '[ ]'), body.replaceAll('[x]', '[ ]'));
      assert.equal(tickPlan(ticked, [10, 11], undefined), ticked);
    },
  ),

  "the Goals' state loses none of people's lines, and twice is as once": fc.property(
    near([PAGE]),
    ending,
    (typed, end) => {
      const page = typed.replaceAll('\n', end);
      const written = withState(page, ['- Released v1.']);
      const lines = written.split(/\r?\n/);
      let from = 0;
      for (const line of page.split(end).filter(Boolean)) assert.ok((from = lines.indexOf(line, from) + 1) > 0, line);
      assert.equal(withState(written, ['- Released v1.']), written);
    },
  ),

  'setting a value in .plate changes no other': fc.property(
    fc.dictionary(fc.oneof(anyText, fc.constant('engine')), fc.jsonValue({ maxDepth: 2 })),
    fc.nat({ max: 4 }),
    anyText,
    (file, indent, test) => {
      const text = JSON.stringify(file, undefined, indent);
      const was = JSON5.parse(text);
      const engine = isRecord(was.engine) ? was.engine : {};
      assert.deepEqual(JSON5.parse(setValue(text, ['engine', 'test'], test)), { ...was, engine: { ...engine, test } });
    },
  ),
};
