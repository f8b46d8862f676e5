import { expect, it } from 'vitest';
import { planView } from '../../src/core/control/plan-view.js';
import { apply } from '../../src/core/ledger/entries.js';
import type { Snapshot } from '../../src/core/snapshot.js';
import type { Epic } from '../../src/core/spec/tree.js';
import { BODY_BYTES } from '../../src/report/fit.js';
import { planForTerminal, planText } from '../../src/report/plan.js';
import { Model } from '../properties/model.js';
import { present } from '../fixtures/present.js';
import { blockedBy, epicOf, feature } from './issues.js';

const at = (...areas: string[]) => ({ areas });
const viewOf = (epic: Epic, change = (snapshot: Snapshot) => snapshot) =>
  planView(change(new Model(epic).snapshot()), epic, []);
const graphIn = (text: string) => /```mermaid\n([^]*?)\n```/.exec(text)?.[1] ?? '';

function shop(): Epic {
  const first = feature(2, 10, [at('a'), at('b'), at('c'), { areas: ['c/d.js'], buildsOn: [11] }, at()]);
  present(first.children[2]).labels.push('risk:high');
  return epicOf(
    first,
    feature(3, 20, [at('.github/workflows/ci.yml')], blockedBy(11)),
    feature(4, 30, [at('a'), at('z')]),
  );
}

it('says why each part waits, what it will cost, and what will merge by itself', () => {
  const parked = { reason: '`writer` skipped it', fix: '' };
  const view = viewOf(shop(), (snapshot) => ({
    ...snapshot,
    ledger: apply(snapshot.ledger, { kind: 'item', issue: 31, set: { parked } }),
  }));
  const text = planText({
    ...view,
    reviewFindings: [{ kind: 'contradiction', issues: [11], message: 'Which total?' }],
  });
  expect(text.split('\n').map((line) => line.trim())).toEqual(
    expect.arrayContaining([
      'n11 --> n13',
      'n12 -.-> n13',
      'n2 --> n3',
      '- #13 builds on #11, and shares `c/d.js` with #12.',
      '- #14 may share any file with #13.',
      expect.stringMatching(/^It waits for #11 to be complete\./),
      'It may share files with #2, so they take turns.',
      '- 6 Traces to build: up to 1,800,000 tokens ($3.60) at one attempt each, of the 3 allowed.',
      '- Waits for a person, as its risk is `high`, above the tolerance: #12, Feature #2.',
      expect.stringMatching(/a person builds it, because it declares protected paths .*: #20\.$/),
      expect.stringMatching(/^- Unattended .*: #10, #11, #13, #14, .*#30, Feature #4\.$/),
      '- #31 `trace 31`: `writer` skipped it.',
      '- Which total?',
    ]),
  );
});

it.each([
  [600_000, 'so that takes up to 4 days'],
  [0, "one Trace's hold is over a cap"],
])('sets the cost against a daily budget of %i', (daily, sentence) => {
  const view = viewOf(shop(), (snapshot) => {
    const config = structuredClone(snapshot.config);
    config.autonomy.token_budget.daily = daily;
    return { ...snapshot, config };
  });
  expect(planText(view)).toContain(sentence);
});

it('leaves every pull request to a reviewer where the target requires one', () => {
  const epic = epicOf(feature(2, 10, [at('a')]));
  const { merging } = viewOf(epic, (snapshot) => ({ ...snapshot, rules: { ...snapshot.rules, approvals: 1 } }));
  expect(merging).toEqual({ unattended: [], attended: [{ issues: [10, 2], reason: 'it needs 1 approving review' }] });
});

it('stays the same when only the clock, the spend and the work in flight change', () => {
  const epic = shop();
  const model = new Model(epic);
  model.tick();
  const ledger = { ...model.ledger, spend: { '2027-02-01': { tokens: 5, usd: 1 } } };
  expect(Object.keys(ledger.holds)).not.toEqual([]);
  expect(planView({ ...model.snapshot(), ledger, now: '2027-02-01T00:00:00.000Z' }, epic, [])).toEqual(viewOf(epic));
});

it('keeps a title as text, in the graph and out of it', () => {
  const one = feature(2, 10, [at('a')]);
  present(one.children[0]).title = '"] --> |@admin| ``` direction TB <b>';
  const text = planText(viewOf(epicOf(one)));
  expect(graphIn(text)).toContain(
    'n10("#35;10 #34;#93; #45;#45;#62; #124;#64;admin#124; #96;#96;#96; direction#32;TB #60;b#62;")',
  );
  expect(text.replace(/`[^`\n]*`/g, '')).not.toContain('@admin');
});

it.each([5, 100])('fits 500 Traces in %i Features into one comment, with a finding for each', (count) => {
  const features = Array.from({ length: count }, (_, index) => {
    const traces = Array.from({ length: 500 / count }, (_, nth) => ({
      areas: [`src/${index}/${nth % 7}.js`],
      story: '',
    }));
    const one = feature(2 + index, 1000 + index * 100, traces, index ? blockedBy(1 + index) : {});
    for (const issue of [one, ...one.children]) issue.title = '長い題名'.repeat(60);
    return one;
  });
  const view = viewOf(epicOf(...features));
  const text = planText(view);
  expect(Buffer.byteLength(text)).toBeLessThanOrEqual(BODY_BYTES);
  expect(graphIn(text)).toContain('n2 --> n3');
  expect(graphIn(text)).not.toContain('n1000');
  expect(view.findings.filter(({ message }) => text.includes(message))).toHaveLength(500);
  expect(text).not.toContain('Cut short');

  const long = view.findings.map((finding) => ({ ...finding, message: finding.message.repeat(20) }));
  const cut = planText({ ...view, findings: long });
  expect(Buffer.byteLength(cut)).toBeLessThanOrEqual(BODY_BYTES);
  expect(cut).toMatch(/`plate plan 1` prints every finding[^]*### Likely cost/);
});

it('prints no graph source or heading marks in a terminal', () => {
  const text = planForTerminal(viewOf(shop()));
  expect(text).not.toMatch(/flowchart|^#+ /m);
  expect(text).toContain('Feature #2 `feature 2` (staged delivery)\n1. #10 `trace 10`');
});
