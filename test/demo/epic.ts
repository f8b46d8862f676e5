// The demo's Epic. Trace numbers are fixed, because the scripted agent finds its change by number.
import { epicBody, featureBody, traceBody } from '../fixtures/specs.js';
import type { Position } from '../fixtures/specs.js';

interface Story {
  name: string;
  story: string;
}

export interface Trace {
  number: number;
  position: Position;
  story: Story;
  /** The one scenario that it claims, which is also its title. */
  scenario: string;
  steps: string[];
  buildsOn: number[];
  areas: string[];
}

export interface Feature {
  number: number;
  title: string;
  traces: Trace[];
}

export interface Issue {
  number: number;
  title: string;
  body: string;
  label: 'epic' | 'feature' | 'trace';
  parent?: number;
  blockedBy: number[];
}

const total = { name: 'See the total', story: 'As a shopper, I want a total so that I know what I will pay' };
const coupon = { name: 'Use a coupon', story: 'As a shopper, I want to use a coupon so that I pay less' };
const stock = { name: 'Count stock', story: 'As the owner, I want sales counted so that I know what is left' };

export const EPIC = 7;

/** A Skeleton, two Traces that share no files, and one that shares files with both. */
export const PRICING: Feature = {
  number: 8,
  title: 'Price a cart',
  traces: [
    {
      number: 10,
      position: 'Skeleton',
      story: total,
      scenario: 'A cart adds up its items',
      steps: ['Given two teas and a mug', 'When the cart is priced', 'Then it comes to 2100 cents'],
      buildsOn: [],
      areas: ['src/cart.js', 'test/cart.test.js'],
    },
    {
      number: 11,
      position: 'Extension',
      story: coupon,
      scenario: 'A coupon takes a tenth off',
      steps: ['Given a mug', 'When the shopper enters TENOFF', 'Then the discount is 120 cents'],
      buildsOn: [10],
      areas: ['src/coupons.js', 'test/coupons.test.js'],
    },
    {
      number: 12,
      position: 'Deepening',
      story: total,
      scenario: 'Shipping is charged by the started kilo',
      steps: ['Given a kettle of 1500 grams', 'When the cart is priced', 'Then shipping is 600 cents'],
      buildsOn: [10],
      areas: ['src/shipping.js', 'test/shipping.test.js'],
    },
    {
      number: 13,
      position: 'Deepening',
      story: coupon,
      scenario: 'A coupon makes shipping free',
      steps: ['Given a kettle', 'When the shopper enters SHIPFREE', 'Then shipping costs nothing'],
      buildsOn: [10],
      areas: ['src/coupons.js', 'src/shipping.js', 'test/free-shipping.test.js'],
    },
  ],
};

export const STOCK: Feature = {
  number: 9,
  title: 'Keep stock',
  traces: [
    {
      number: 14,
      position: 'Skeleton',
      story: stock,
      scenario: 'A sale lowers the stock',
      steps: ['Given five teas in stock', 'When two are sold', 'Then three are left'],
      buildsOn: [],
      areas: ['src/stock.js', 'test/stock.test.js'],
    },
    {
      number: 15,
      position: 'Deepening',
      story: stock,
      scenario: 'Overselling is refused',
      steps: ['Given one tea in stock', 'When two are ordered', 'Then the order is refused'],
      buildsOn: [14],
      areas: ['src/stock.js', 'test/overselling.test.js'],
    },
  ],
};

/** The Epic with these Features, as issues in order of number. */
export function issuesOf(features: readonly Feature[]): Issue[] {
  const body = epicBody({ goal: 'Shoppers order online, and never something that we have run out of.' });
  const epic: Issue = { number: EPIC, title: '🎯 Epic: Sell online', body, label: 'epic', blockedBy: [] };
  const traces = features.flatMap((feature) => feature.traces.map((trace) => traceIssue(trace, feature)));
  return [epic, ...features.map(featureIssue), ...traces].sort((a, b) => a.number - b.number);
}

function featureIssue({ number, title, traces }: Feature): Issue {
  const stories = [...new Set(traces.map((trace) => trace.story))].map((story) => ({
    ...story,
    scenarios: traces
      .filter((trace) => trace.story === story)
      .map(({ scenario, steps }) => ({ name: scenario, steps })),
  }));
  const plan = traces.map((trace) => ({
    position: trace.position,
    summary: trace.story.name,
    claims: [trace.scenario],
    issue: trace.number,
  }));
  const body = featureBody({ stories, plan });
  return { number, title: `🚀 Feature: ${title}`, body, label: 'feature', parent: EPIC, blockedBy: [] };
}

function traceIssue({ number, position, story, scenario, buildsOn, areas }: Trace, feature: Feature): Issue {
  const body = traceBody({ story: story.story, claims: [scenario], position, buildsOn, areas });
  return { number, title: `☄️ Trace: ${scenario}`, body, label: 'trace', parent: feature.number, blockedBy: buildsOn };
}
