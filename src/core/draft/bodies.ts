import { nameKey } from '../spec/wording.js';
import type { FeatureOutline, Outline, StoryOutline, TraceOutline } from './outline.js';
import { gherkinLine, prose, unquoted } from './prose.js';

function section(heading: string, ...parts: string[]): string[] {
  return parts.some(Boolean) ? [heading, ...parts.filter(Boolean)] : [];
}

function items(lines: readonly string[]): string {
  return lines.map((line) => `- ${line}`).join('\n');
}

function gherkin(scenarios: StoryOutline['scenarios']): string {
  const texts = scenarios.map(({ name, steps }) =>
    [`Scenario: ${gherkinLine(name)}`, ...steps.map((step) => `  ${gherkinLine(step)}`)].join('\n'),
  );
  return `\`\`\`gherkin\n${texts.join('\n\n')}\n\`\`\``;
}

function claimedIn({ scenarios }: StoryOutline, trace: TraceOutline): StoryOutline['scenarios'] {
  return scenarios.filter(({ name }) => trace.scenarios.some((claim) => nameKey(claim) === nameKey(name)));
}

function storyOf({ stories }: FeatureOutline, trace: TraceOutline): StoryOutline | undefined {
  return stories.find((story) => claimedIn(story, trace).length > 0) ?? stories[0];
}

/** The order of the Traces decides it, so the agent is not asked. */
function positionOf(feature: FeatureOutline, trace: TraceOutline): string {
  if (feature.traces[0] === trace) return 'Skeleton';
  const first = feature.traces.find((other) => storyOf(feature, other) === storyOf(feature, trace));
  return first === trace ? 'Extension' : 'Deepening';
}

/** An Epic's Feature Breakdown, before its Features have numbers. */
export function breakdownLines({ features }: Outline): string[] {
  return features.map(({ title }, index) => `${index + 1}. [ ] 🚀 ${prose(title)}`);
}

/** A Feature's Trace Plan, before its Traces have numbers. */
export function planLines(feature: FeatureOutline): string[] {
  return feature.traces.map((trace, index) => {
    const claims = trace.scenarios.map((name) => `"${unquoted(name)}"`).join(', ');
    return `${index + 1}. [ ] ☄️ ${positionOf(feature, trace)}: ${unquoted(trace.title)} (claims: ${claims})`;
  });
}

/** Gives each of `lines` its number, in a body as people may since have saved it. Twice is as once. */
export function withNumbers(body: string, lines: readonly [string, number][]): string {
  const numbers = new Map(lines);
  return body.replace(/[^\r\n]+/g, (line) => (numbers.has(line) ? `${line} #${String(numbers.get(line))}` : line));
}

/** An Epic's sections, in the parts that an existing Epic may lack. */
export function epicParts(outline: Outline): { goal: string; boundedContext: string; breakdown: string } {
  return {
    goal: section('## Goal', prose(outline.goal)).join('\n\n'),
    boundedContext: section('## Bounded Context', prose(outline.boundedContext)).join('\n\n'),
    breakdown: [
      ...section('## Assumptions', items(outline.assumptions.map(prose))),
      ...section('## Out of Scope', items(outline.outOfScope.map(prose))),
      ...section('## Feature Breakdown', breakdownLines(outline).join('\n')),
    ].join('\n\n'),
  };
}

export function featureBody(feature: FeatureOutline): string {
  const stories = feature.stories.flatMap(({ name, story, criteria, scenarios }, index) => [
    ...section(`### Story ${index + 1}: ${prose(name)}`, prose(story)),
    ...section('#### Acceptance Criteria', items(criteria.map(prose))),
    ...section('#### Scenarios', gherkin(scenarios)),
  ]);
  return ['## User Stories', ...stories, '## Trace Plan', planLines(feature).join('\n')].join('\n\n');
}

export function traceBody(feature: FeatureOutline, trace: TraceOutline, parent: number, buildsOn: number[]): string {
  const copy = [
    `<details>\n<summary>Claimed scenarios — synced from Feature #${parent} — edit there, not here</summary>`,
    gherkin(feature.stories.flatMap((story) => claimedIn(story, trace))),
    '</details>',
  ];
  const below = buildsOn.map((number) => `Trace #${number}`).join(', ') || 'none';
  const areas = [
    ...trace.creates.map((path) => `\`${path}\` (new)`),
    ...trace.changes.map((path) => `\`${path}\` (existing)`),
  ];
  return [
    ...section('## Story', prose(storyOf(feature, trace)?.story ?? '')),
    ...section('## Scenario Claim', items(trace.scenarios.map((name) => `Scenario: ${prose(name)}`)), ...copy),
    ...section('## Spine Position', items([`Position: ${positionOf(feature, trace)}`, `Builds on: ${below}`])),
    ...section('## Impacted Areas', items(areas)),
    ...section('## Technical Approach', items(trace.approach.map(prose))),
  ].join('\n\n');
}
