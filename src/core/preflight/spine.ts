import { claimsOf } from '../spec/claims.js';
import type { Feature } from '../spec/tree.js';
import { issueList, quote } from '../text.js';
import { notDropped, numbersOf } from './finding.js';

/** How a Feature departs from one Skeleton first, then one Extension to open each further story. */
export function* spineFaults(feature: Feature): Generator<string> {
  const traces = notDropped(feature.traces).filter(({ task }) => !task);
  const [first] = traces;
  // An item with no issue yet may be the very one that is missing, and is reported already.
  if (!first || feature.plan.includes(undefined)) return;
  const skeletons = traces.filter(({ position }) => position === 'skeleton');
  if (skeletons.length === 0) yield 'has no Skeleton among its Traces';
  else if (skeletons.length > 1) yield `has more than one Skeleton: ${issueList(numbersOf(skeletons))}`;
  else if (skeletons[0] !== first)
    yield `does not begin its Trace Plan with its Skeleton, ${issueList(numbersOf(skeletons))}`;

  const storyOf = new Map(feature.stories.flatMap((story) => story.scenarios.map((one) => [one, story] as const)));
  const byStory = Map.groupBy(claimsOf(feature, traces), ({ scenarios: [one] }) => one && storyOf.get(one));
  for (const [story, claims] of byStory) {
    const told = [...new Set(claims.map(({ trace }) => trace))];
    if (!story || told.includes(skeletons[0] ?? first)) continue;
    const extensions = told.filter(({ position }) => position === 'extension');
    const name = quote(story.name);
    if (extensions.length === 0) yield `has no Extension for the story ${name}`;
    else if (extensions.length > 1)
      yield `has more than one Extension for the story ${name}: ${issueList(numbersOf(extensions))}`;
    else if (extensions[0] !== told[0])
      yield `deepens the story ${name} before its Extension, ${issueList(numbersOf(extensions))}`;
  }
}
