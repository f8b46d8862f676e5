import type { Wait } from '../../src/core/effects.js';
import type { Counts } from '../../src/core/ledger/history.js';
import { readCatalog } from '../../src/core/procedures/catalog.js';
import type { LastRun } from '../../src/core/procedures/record.js';
import type { Snapshot } from '../../src/core/snapshot.js';
import type { Issue } from '../../src/core/spec/issue.js';
import { type Epic, readEpic } from '../../src/core/spec/tree.js';
import { after, DAY, dayOf } from '../../src/core/time.js';
import { blockedBy, feature, issue } from '../core/issues.js';
import { epicBody } from '../fixtures/specs.js';
import { Model } from '../properties/model.js';

export interface Scene {
  snapshot: Snapshot;
  waits: Wait[];
}

/** Each is short enough to be shown whole. */
export const AWKWARD = [
  'Say "hi" & \'bye\' to @octocat',
  'a[0] --> b{1} | (c) -.-> end',
  '"] click n2 "x" <b>bold</b> <img>',
  '``` --> <!-- %%{init}%% $$x$$',
  'direction TB; *x* #quot; fa:fa-car \\n',
];

const CHORES = [
  { id: 'nightly-drift-detection', cadence: 'nightly' },
  { id: 'cost-rollup', cadence: 'weekly' },
];
const fileOf = (chore: { id: string }) => ({
  name: `${chore.id}.json`,
  text: JSON.stringify({ ...chore, steps: [{ tool: 'plate_costs' }] }),
});

const SPENT = [0.9, 2.4, 3.1, 0.4, 0, 1.8, 4.6, 3.9, 2.2, 0.7, 0, 2.9, 3.4, 1.6];

function epicWith(title: (issue: Issue) => string, ...children: Issue[]): Epic {
  const epic = issue(1, 'epic', epicBody(), { children });
  for (const one of [epic, ...children.flatMap((child) => [child, ...child.children])]) one.title = title(one);
  return readEpic(epic, 'staged');
}

/** The real decider at work on an Epic for some events, after two made-up weeks. */
function sceneOf(epic: Epic, events: number): Scene {
  const model = new Model(epic);
  let waits = model.tick();
  for (let event = 0; event < events; event++) {
    model.events()[0]?.();
    waits = model.tick();
  }
  const snapshot = structuredClone(model.snapshot());
  const days = SPENT.map((millions, index) => [dayOf(after(snapshot.now, (index - 13) * DAY)), millions] as const);
  const counts = (millions: number, index: number): Counts =>
    millions
      ? {
          cycles: 9,
          merged: 1,
          mergedByHand: Number(index < 3),
          workDone: 2,
          workFailed: Number(index < 4),
          procedureRuns: 1,
        }
      : {};
  snapshot.config.autonomy.token_budget.daily = 5e6;
  snapshot.config.autonomy.cost_ceiling_usd = 25;
  snapshot.ledger.spend = Object.fromEntries(
    days.map(([day, millions]) => [day, { tokens: Math.round(millions * 1e6), usd: millions * 4 }]),
  );
  snapshot.ledger.history = {
    days: Object.fromEntries(days.map(([day, millions], index) => [day, counts(millions, index)])),
  };
  snapshot.catalog = readCatalog([], CHORES.map(fileOf));
  const ran = (at: string, result: LastRun['result']) => ({
    slot: `${at}T00:00:00.000Z`,
    last: { at: `${at}T00:00:00.000Z`, result, tokens: 0, usd: 0 },
  });
  snapshot.ledger.procedures = {
    'nightly-drift-detection': ran('2027-01-01', 'applied'),
    'cost-rollup': ran('2026-12-28', 'applied'),
  };
  return { snapshot, waits };
}

const at = (...areas: string[]) => ({ areas });
const awkward = ({ number }: Issue) => AWKWARD[number % AWKWARD.length] ?? '';

export function fourTraces(): Scene {
  return sceneOf(epicWith(awkward, feature(2, 10, [at('a'), at('b'), at('c'), at('b', 'c')])), 3);
}

/** Features that form chains of five. */
export function manyTraces(features: number, total = 500): Scene {
  const traces = (index: number) =>
    Array.from({ length: total / features }, (_, nth) => at(`src/${index}/${nth % 3}.js`));
  const all = Array.from({ length: features }, (_, index) =>
    feature(2 + index, 1000 + index * 100, traces(index), index % 5 ? blockedBy(1 + index) : {}),
  );
  return sceneOf(epicWith(awkward, ...all), 2);
}

export function shop(): Scene {
  const titles: Record<number, string> = {
    1: 'Checkout',
    2: 'Cart and coupons',
    3: 'Stock',
    10: 'The cart adds up',
    11: 'Coupons',
    12: 'Shipping',
    13: 'Free shipping',
    14: 'Reserve stock',
    15: 'No overselling',
  };
  const cart = feature(2, 10, [at('cart'), at('coupons'), at('shipping'), at('coupons', 'shipping')]);
  cart.children[1]?.labels.push('risk:high');
  const stock = feature(3, 14, [at('stock'), at('stock')], blockedBy(2));
  return sceneOf(
    epicWith(({ number }) => titles[number] ?? '', cart, stock),
    5,
  );
}
