import { deflateRawSync } from 'node:zlib';
import { repliesIn, sentencesOf } from '../../src/core/audits/answers.js';
import { readFragment } from '../../src/core/audits/fragments.js';
import { registeredLabels } from '../../src/core/audits/labels.js';
import { signalOf } from '../../src/core/audits/signal.js';
import { pushedIn, readRecord } from '../../src/core/babysit/record.js';
import { suggestionsIn } from '../../src/core/babysit/suggestions.js';
import { parseCadence } from '../../src/core/cadence/cadence.js';
import { parseConfig, parseWtf } from '../../src/core/config/config.js';
import { parseRequests } from '../../src/core/control/commands.js';
import { readCostLog } from '../../src/core/costs/cost-log.js';
import { readUsageBlock } from '../../src/core/costs/usage-report.js';
import { readOutline } from '../../src/core/draft/outline.js';
import { prose } from '../../src/core/draft/prose.js';
import { gapsOf } from '../../src/core/goals/gaps.js';
import { readGoals } from '../../src/core/goals/goals.js';
import { withState } from '../../src/core/goals/state.js';
import { findLedgerBlock, parseLedger } from '../../src/core/ledger/format.js';
import { markerKey } from '../../src/core/markers.js';
import { readMessage } from '../../src/core/passes/message.js';
import { lastMessageIn, readStopEvent } from '../../src/core/passes/stop-event.js';
import { readCatalog } from '../../src/core/procedures/catalog.js';
import { readManaged } from '../../src/core/procedures/managed.js';
import { readJunit } from '../../src/core/proof/junit.js';
import { readOutput } from '../../src/core/proof/output.js';
import { testSources } from '../../src/core/proof/source/declared.js';
import { applyEdits } from '../../src/core/reaim/edit.js';
import { readProposal } from '../../src/core/reaim/proposal.js';
import { parseRepository, readRemote } from '../../src/core/remote.js';
import { readReview } from '../../src/core/review/review.js';
import { planOf } from '../../src/core/schedule/plan.js';
import { detectCommands } from '../../src/core/setup/toolchain.js';
import { readWorkflow, runsFor } from '../../src/core/setup/workflow.js';
import { bodyLinks } from '../../src/core/spec/links.js';
import { textWithoutCopy } from '../../src/core/spec/trace.js';
import { readAims } from '../../src/core/spec/tree.js';
import { completedIn } from '../../src/core/stack/closing.js';
import { readCiWorkflow, runsOnBase, runsOnPaths } from '../../src/core/stack/workflows.js';
import { readAdvice } from '../../src/core/work/advice.js';
import { decodeOrder } from '../../src/core/work/order.js';
import { parseResult } from '../../src/core/work/result.js';
import { gistOf } from '../../src/core/work/verdict.js';
import { table } from '../../src/report/fit.js';
import { epicOf, issue } from '../core/issues.js';
import { fragment, PAGE } from '../fixtures/goals.js';
import { answerWith, wishList } from '../fixtures/outlines.js';
import { epicBody, featureBody, traceBody } from '../fixtures/specs.js';
import { fill } from '../fixtures/templates.js';
import { written } from '../ledger/written.js';
import { STEP_10 } from '../scenarios/changes.js';

export interface Reader {
  name: string;
  /** Clean inputs. The first is of the usual size. */
  samples: string[];
  read: (text: string) => unknown;
  /** It may refuse its input with a `Failure`. The others throw nothing at all: their callers do not catch. */
  refuses?: true;
  /** What editors do to it that must change nothing. */
  ignores?: ('crlf' | 'bom')[];
}

export const LEDGER = written('first/ledger.json');
export const RESULT = written('first/result.json');
export const ORDER = {
  hold: Object.values(parseLedger(LEDGER, 'the fixture').holds)[0]!,
  engine: parseConfig(undefined).engine,
  policy: 'a'.repeat(40),
  dollarsBind: true,
  brief: 'Build the cart.',
};

export const FEATURE = featureBody({
  plan: [10, 11].map((issue) => ({ issue, claims: [`Step ${issue}`] })),
  delivery: 'trunk',
  areas: ['src/cart/**'],
});
const TRACE = traceBody({
  claims: ['Step 10'],
  buildsOn: [11],
  areas: ['src/cart/*.js', 'web/{a,b}.css'],
  synced: { feature: 2, scenarios: [{ name: 'Step 10' }] },
});
const PLATE = {
  version: '1.2',
  autonomy: { risk_tolerance: 'low', token_budget: { daily: 9 } },
  engine: { agent: { command: 'a b' }, checks: ['build'] },
};
const EXTENDED = { ...PLATE, extensions: { installed: { one: { config: { autonomy: { enabled: true } } } } } };
const PROCEDURE = {
  id: 'tidy',
  cadence: '0 3 * * 1',
  timezone: 'Europe/Paris',
  steps: [{ tool: 'agent', args: { prompt: 'Tidy' } }],
};
const WORKFLOW =
  "name: CI\non:\n  pull_request:\n    branches: [main, 'release/**']\n    paths: ['**.js']\n  push: { tags: [v*] }\njobs:\n  build:\n    steps: [{ run: npm test }]\n";
export const COST_LOG =
  '# Costs\n\n| Date | Issue | Tokens | Cost | Source |\n|---|---|---|---|---|\n| 2027-01-02 | #5 | 1,200 | $0.40 | [comment](https://example.com/1) |\n';

/** What is read from an Epic, without the text that it was read from. */
function planned(feature: string, trace: string, kind = 'trace') {
  const children = [issue(10, kind, trace), issue(11, 'trace', TRACE.replace('#11', '#10'))];
  const epic = epicOf(issue(2, 'feature', feature, { children }));
  const read = [
    epic.features,
    planOf(epic),
    bodyLinks(epic.features[0]!),
    bodyLinks(children[0]!),
    textWithoutCopy(trace),
  ];
  return JSON.stringify(read, (key, value) => (key === 'body' ? undefined : value));
}

const files = (path: string, text: string) => new Map([[path, { mode: '100644', text }]]);
const source = (path: string, sample: string): Reader => ({
  name: `tests in ${path}`,
  samples: [sample],
  read: (text) => testSources(files(path, text)),
});
const procedure = (name: string, sample: string): Reader => ({
  name: `procedure in ${name}`,
  samples: [sample],
  read: (text) => readCatalog([], [{ name, text }]).procedures,
});
const advice = (name: string, read: (value: unknown, source: string) => object, sample: object): Reader => ({
  name,
  samples: [answerWith(sample), JSON.stringify(sample)],
  read: (text) => readAdvice(text, read),
});

export const READERS: Reader[] = [
  {
    name: 'Epic',
    samples: [`${epicBody()}\n## Feature Breakdown\n\n- [ ] Cart #2\n\nBlocked by a/b#3\n`, fill('epic')],
    read: (body) => [readAims({ body }), bodyLinks(issue(1, 'epic', body))],
    ignores: ['crlf', 'bom'],
  },
  {
    name: 'Feature',
    samples: [FEATURE, fill('feature')],
    read: (body) => planned(body, TRACE),
    ignores: ['crlf', 'bom'],
  },
  { name: 'Trace', samples: [TRACE, fill('trace')], read: (body) => planned(FEATURE, body), ignores: ['crlf', 'bom'] },
  {
    name: 'Task',
    samples: [
      '## Intent\n\nSell.\n\n## Contracts\n\n- GET /cart\n\n```gherkin\nScenario Outline: Add\n  Given <n> items\n  Examples:\n    | n |\n    | 1 |\n```\n',
    ],
    read: (body) => planned(FEATURE, body, 'task'),
    ignores: ['crlf', 'bom'],
  },
  {
    name: 'edits to a spec',
    samples: [FEATURE, TRACE],
    read: (body) =>
      applyEdits(
        body,
        [
          { of: 'ticks', traces: [10] },
          { of: 'plan', plan: [], retired: [11] },
          { of: 'scenario', name: 'Step 11' },
          { of: 'claims', claims: ['A'], gherkin: 'Scenario: A', areas: ['a.js'] },
        ],
        undefined,
      ),
  },
  {
    name: 'commands',
    samples: [
      'Thanks.\n\n/plate answer 3 In euros.\n\n> /plate pause\n\n/plate retry #12\n/plate draft 3 ways to pay\n',
    ],
    read: (body) => parseRequests(body, 1),
    ignores: ['crlf', 'bom'],
  },
  {
    name: 'markers',
    samples: [
      '<!-- plate:finding-1 -->\nText\n\n<!-- plate:end text=1&key=a -->\nCloses #4 <!-- plate:closes -->\nBabysit-1: repair\nAddresses: a\n',
    ],
    read: (body) => [markerKey(body), readManaged(body, 'finding'), completedIn(body), pushedIn(1, body)],
  },
  {
    name: "a pull request's record",
    samples: ['{"repairs":1,"commits":0,"done":["a"],"tried":[],"history":["Done."]}'],
    read: (json) => readRecord(`<!-- plate:babysat ${Buffer.from(json).toString('base64')} -->`),
  },
  {
    name: 'ledger',
    samples: [LEDGER, written('sealed/ledger.json')],
    read: (text) => parseLedger(text, 'the ref'),
    refuses: true,
  },
  {
    name: "the Discussion's ledger",
    samples: [written('first/discussion.md')],
    read: (body) => parseLedger(findLedgerBlock(body) ?? '', 'the Discussion'),
    refuses: true,
    ignores: ['crlf'],
  },
  { name: 'result', samples: [RESULT], read: parseResult, refuses: true },
  {
    name: 'order',
    samples: [JSON.stringify(ORDER)],
    read: (json) => decodeOrder(deflateRawSync(json).toString('base64url')),
    refuses: true,
  },
  {
    name: "agent's message",
    samples: [
      'Done.\n\nRevealed:\n- Prices are in cents\n\nNEEDS_INPUT\nQuestion: Which tax?\nOptions: [VAT | none]\nContext: It is unsaid\n<!-- high-agency:continue max=2 -->',
    ],
    read: readMessage,
    ignores: ['crlf'],
  },
  { name: 'draft', samples: [answerWith(wishList()), JSON.stringify(wishList())], read: readOutline },
  advice('review', readReview, { findings: [{ issues: [10], question: 'Is VAT included?', options: ['Yes', 'No'] }] }),
  advice('re-aim', readProposal, { reason: 'Cents', plan: [{ trace: 11, claims: ['Step 11'] }] }),
  {
    name: 'Stop event',
    samples: ['{"session_id":"a","stop_hook_active":false,"last_assistant_message":"Done."}'],
    read: readStopEvent,
  },
  {
    name: 'transcript',
    samples: ['{"type":"assistant","message":{"content":[{"type":"text","text":"Done."}]}}'],
    read: (text) => readMessage(lastMessageIn(text)),
  },
  {
    name: 'JUnit',
    samples: [
      '<?xml version="1.0"?>\n<testsuites>\n<testsuite name="cart">\n<testcase name="adds &amp; sums" classname="a.B"/>\n<testcase name="b"><failure>No</failure></testcase>\n</testsuite>\n</testsuites>\n',
    ],
    read: readJunit,
    ignores: ['bom'],
  },
  {
    name: 'test output',
    samples: [
      '# Subtest: cart\n    ok 1 - adds\n    not ok 2 - sums # TODO\nok 1 - cart\n✔ pays (1.2ms)\nFAILED a_test.py::test_b[1] - Error\n--- PASS: TestC/d (0s)\n FAIL  a.test.ts > e\n',
    ],
    read: (text) => [readOutput(text), gistOf(text)],
    ignores: ['crlf'],
  },
  source('a.test.js', STEP_10['test/t10.test.mjs']),
  source(
    'test_a.py',
    'import pytest\n\nclass TestCart:\n    @pytest.mark.skip\n    def test_adds(self):\n        """Adds."""\n        assert add(1) == [1]\n',
  ),
  source('a_test.go', 'package a\n\nfunc TestAdds(t *testing.T) {\n\tif add(1) != 1 { t.Fatal("no") }\n}\n'),
  {
    name: '.plate',
    samples: [
      JSON.stringify(PLATE, undefined, 2),
      JSON.stringify(EXTENDED),
      'autonomy:\n  risk_tolerance: low\nengine:\n  checks: [build]\n',
    ],
    read: parseConfig,
    refuses: true,
    ignores: ['crlf', 'bom'],
  },
  {
    name: '.wtf/config.json',
    samples: ['{\n  "delivery": "trunk",\n  "classification": "labels"\n}'],
    read: parseWtf,
    refuses: true,
    ignores: ['crlf', 'bom'],
  },
  { ...procedure('a.json', JSON.stringify(PROCEDURE, undefined, 2)), ignores: ['crlf', 'bom'] },
  procedure('a.yml', 'id: tidy\ncadence: nightly\nsteps:\n  - tool: agent\n    args: { prompt: Tidy }\n'),
  {
    name: 'cadence',
    samples: ['*/15 3-5 1,2 * MON#2', 'weekly'],
    read: (text) => parseCadence(text, 'UTC', 'a.json'),
    refuses: true,
  },
  {
    name: 'workflow',
    samples: [
      WORKFLOW,
      JSON.stringify({
        on: { pull_request: { branches: ['main'], types: ['opened', 'synchronize'] } },
        jobs: { a: { steps: [{}] } },
      }),
    ],
    read: (text) => {
      const ci = readCiWorkflow('ci.yml', text);
      return [
        ci && runsOnBase(ci, 'main'),
        ci && runsOnPaths(ci, ['a.js']),
        runsFor(readWorkflow({ path: 'ci.yml', text }), 'push', 'main'),
      ];
    },
  },
  {
    name: 'label registry',
    samples: ['labels:\n  - name: Bug\n  - { name: Old, delete: true }\n'],
    read: registeredLabels,
  },
  {
    name: 'package.json',
    samples: ['{"scripts":{"test":"vitest"},"packageManager":"pnpm@9.0.0","devDependencies":{"vitest":"4"}}'],
    read: (text) => detectCommands(files('package.json', text)),
    refuses: true,
  },
  { name: 'release fragment', samples: Object.values(fragment('cart')), read: (text) => readFragment('a.json', text) },
  {
    name: 'usage report',
    samples: [
      'Done.\n\n=== USAGE REPORT ===\ntokens: 1,200\ncost: $0.40\nduration: 0:05:00\n=== END USAGE REPORT ===\n',
    ],
    read: readUsageBlock,
    ignores: ['crlf'],
  },
  { name: 'cost log', samples: [COST_LOG], read: readCostLog, ignores: ['crlf', 'bom'] },
  {
    name: 'Goals',
    samples: [PAGE],
    read: (text) => [readGoals('Goals.md', text), gapsOf(readGoals('Goals.md', text), () => false)],
    ignores: ['crlf', 'bom'],
  },
  { name: "the Goals' state", samples: [PAGE], read: (text) => withState(text, ['- Released v1.']) },
  {
    name: "a Question's answers",
    samples: ['## Answer signal\n\n- [ ] `docs/a.md` names the price\n\nWe charge monthly. See #4.\n'],
    read: (body) => [signalOf(body), sentencesOf(body), repliesIn([{ id: 1, at: '', body }])],
  },
  {
    name: 'suggestion',
    samples: ['Try:\n\n```suggestion\nconst a = 1;\n\n```\n<!-- hidden -->\n'],
    read: suggestionsIn,
    ignores: ['crlf'],
  },
  {
    name: 'remote',
    samples: ['git@github.com:acme/shop.git', 'https://user@github.com/acme/shop/'],
    read: (text) => [readRemote(text), parseRepository('--repo', text)],
    refuses: true,
  },
  {
    name: "an agent's words, shown",
    samples: ['See @admin, and `a|b` in #4.'],
    read: (text) => table(['Said'], [[prose(text)], [text]]),
  },
];
