import { expect, it } from 'vitest';
import { apply } from '../../src/core/ledger/entries.js';
import type { Item } from '../../src/core/ledger/item.js';
import { lineOf, noteFollowers } from '../../src/core/work/line.js';
import { present } from '../fixtures/present.js';
import { Model, passing } from '../properties/model.js';
import { epicOf, feature } from './issues.js';

/** #11 is being built, #12 is built and waits behind it, and #13 shares its file. */
function waiting() {
  const model = new Model(
    epicOf(
      feature(
        2,
        10,
        ['a', 'b', 'c', 'b'].map((name) => ({ areas: [`src/${name}.js`] })),
      ),
    ),
  );
  const holdOf = (issue: number) => Object.values(model.ledger.holds).find((hold) => hold.issue === issue);
  for (model.tick(); !holdOf(12); model.tick()) model.events()[0]?.();
  const lines = [11, 12].map((issue) => lineOf(model.snapshot(), present(holdOf(issue))));
  model.finish(present(holdOf(12)));
  model.tick();
  return { model, lines, hold: present(holdOf(11)), saved: present(model.ledger.items[12]?.saved) };
}

it('tells a worker whom it follows, and who may be waiting behind it', () => {
  const [first, second] = waiting().lines;
  expect(first).toMatchObject({ after: undefined, followers: [{ issue: 12, claims: { scenarios: ['Step 12'] } }] });
  expect(second).toMatchObject({ after: 11, followers: [{ issue: 13 }] });
});

it("takes a sibling's test run only for the proved commit that is saved, with the scenarios that it claims now", () => {
  const { model, hold, saved } = waiting();
  const good = { issue: 12, head: saved.head, evidence: passing('abc', ['Step 12']) };
  const counts = (follower: Partial<typeof good>, set: Partial<Item> = {}) => {
    const snapshot = { ...model.snapshot(), ledger: apply(model.ledger, { kind: 'item', issue: 12, set }) };
    const result = { format: 1 as const, hold: hold.id, usage: null, followers: [{ ...good, ...follower }] };
    return noteFollowers(snapshot, hold, result).length > 0;
  };
  expect(counts({})).toBe(true);
  expect(counts({ head: 'older' })).toBe(false);
  expect(counts({ issue: 99 })).toBe(false);
  expect(counts({ evidence: { ...good.evidence, passed: false } })).toBe(false);
  expect(counts({ evidence: passing('abc', ['Step 13']) })).toBe(false);
  expect(counts({}, { passed: [], failed: { tree: saved.tree, reason: 'it loosens a test', review: true } })).toBe(
    false,
  );
  expect(counts({}, { saved: { ...saved, unfinished: true } })).toBe(false);
});
