import { claimsOf } from '../spec/claims.js';
import { storiesMeant } from '../spec/stories.js';
import type { Feature } from '../spec/tree.js';
import { issueList, quote } from '../text.js';
import { type Finding, notDropped, numbersOf, stillOpen } from './finding.js';

/** Each scenario of a story belongs to exactly one of that story's Traces. */
export function* partition(feature: Feature): Generator<Finding> {
  const { number, stories } = feature;
  const traces = notDropped(feature.traces).filter(({ task }) => !task);
  if (traces.length === 0 && feature.traces.some(({ task }) => task)) return;
  const claims = claimsOf(feature, traces);
  const mentioned = new Set([...new Set(claims.map(({ scenarios }) => scenarios))].flat());
  // A claim that may mean several scenarios is a contradiction, and is reported as one.
  const plain = Map.groupBy(claims, ({ scenarios }) => (scenarios.length === 1 ? scenarios[0] : undefined));
  const storyOf = new Map(stories.flatMap((story) => story.scenarios.map((one) => [one, story] as const)));
  const meant = new Map(traces.map((trace) => [trace, storiesMeant(stories, trace.story)]));
  for (const scenario of feature.scenarios) {
    const story = storyOf.get(scenario);
    const what = `${quote(scenario.name)} of #${number}`;
    const owners = (plain.get(scenario) ?? []).map(({ trace }) => trace);
    const open = stillOpen(owners);
    if (!mentioned.has(scenario))
      yield { kind: 'partition', issues: [number], message: `${what} is claimed by no Trace.` };
    if (owners.length > 1 && open.length > 0) {
      const message = `${what} is claimed by more than one Trace: ${issueList(numbersOf(owners))}.`;
      yield { kind: 'partition', issues: [...numbersOf(open), number], message };
    }
    for (const trace of open) {
      const own = meant.get(trace) ?? [];
      if (!story || own.length === 0 || own.includes(story)) continue;
      const message = `#${trace.number} claims ${what}, which belongs to the story ${quote(story.name)} and not to its own.`;
      yield { kind: 'partition', issues: [trace.number, number], message };
    }
  }
}
