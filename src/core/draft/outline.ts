import { explain } from '../failure.js';
import { reader } from '../schema.js';
import { count } from '../text.js';
import { MAX_MESSAGE, readAdvice } from '../work/advice.js';

export const MOST = { features: 6, traces: 24 };

export interface StoryOutline {
  name: string;
  story: string;
  criteria: string[];
  scenarios: { name: string; steps: string[] }[];
}

export interface TraceOutline {
  title: string;
  scenarios: string[];
  creates: string[];
  changes: string[];
  /** Earlier Traces of its Feature, counted from 1. */
  buildsOn: number[];
  approach: string[];
}

export interface FeatureOutline {
  title: string;
  /** Earlier Features, counted from 1. */
  after: number[];
  stories: StoryOutline[];
  traces: TraceOutline[];
}

/** An Epic as the agent returns it. Every string is untrusted. */
export interface Outline {
  title: string;
  goal: string;
  boundedContext: string;
  assumptions: string[];
  outOfScope: string[];
  features: FeatureOutline[];
}

function text(maxLength: number): object {
  return { type: 'string', pattern: '\\S', maxLength, title: `text of 1 to ${maxLength} characters` };
}

function some(items: object, maxItems: number, minItems: number = 1): object {
  const title = `a list of ${minItems} to ${maxItems} entries`;
  return { type: 'array', items, minItems, maxItems, title, ...(minItems === 0 && { default: [] }) };
}

function shape(properties: Record<string, object>): object {
  const required = Object.keys(properties).filter((key) => !('default' in (properties[key] ?? {})));
  return { type: 'object', required, properties };
}

const name = text(150);
const sentence = text(600);
const places = some({ type: 'integer', minimum: 1 }, MOST.traces, 0);
const paths = some({ type: 'string', pattern: '^[^\\s`<>"|;]{1,200}$', title: 'a path or glob without spaces' }, 20, 0);
const story = shape({
  name,
  story: sentence,
  criteria: some(sentence, 12),
  scenarios: some(shape({ name, steps: some(sentence, 20) }), 20),
});
const trace = shape({
  title: name,
  scenarios: some(name, 20),
  creates: paths,
  changes: paths,
  buildsOn: places,
  approach: some(sentence, 12, 0),
});
const read = reader<Outline>(
  shape({
    title: name,
    goal: text(2000),
    boundedContext: text(2000),
    assumptions: some(sentence, 12, 0),
    outOfScope: some(sentence, 12, 0),
    features: some(
      shape({ title: name, after: places, stories: some(story, 8), traces: some(trace, MOST.traces) }),
      MOST.features,
    ),
  }),
);

type Read = Outline | { unclear: string } | { faults: string[] };

function readAnswer(value: unknown, source: string): Read {
  const { unclear, features } = (value ?? {}) as { unclear?: unknown; features?: unknown };
  if (typeof unclear === 'string' && !features) return { unclear };
  try {
    return read(value, source);
  } catch (error) {
    return { faults: [explain(error)] };
  }
}

/** What the schema cannot say. Links lead only backwards, so an issue's blockers are filed before it. */
function* faultsOf({ features }: Outline): Generator<string> {
  const traces = features.flatMap((feature) => feature.traces).length;
  if (traces > MOST.traces) yield `It has ${traces} Traces, and at most ${MOST.traces} are allowed.`;
  for (const [index, feature] of features.entries()) {
    if (feature.after.some((place) => place > index))
      yield `\`after\` of Feature ${index + 1} may name only earlier Features.`;
    for (const [nth, { buildsOn }] of feature.traces.entries())
      if (buildsOn.some((place) => place > nth))
        yield `\`buildsOn\` of Trace ${nth + 1} of Feature ${index + 1} may name only earlier Traces of that Feature.`;
  }
}

/** The outline in an agent's message, or the question that it asks instead, or what is wrong with it. */
export function readOutline(message: string): Read {
  const answer = readAdvice(message, readAnswer);
  if (answer === undefined)
    return { faults: [`The message has no \`json\` block in its last ${count(MAX_MESSAGE, 'character')}.`] };
  if (typeof answer === 'string') return { faults: [answer] };
  const faults = 'features' in answer ? [...faultsOf(answer)] : [];
  return faults.length > 0 ? { faults } : answer;
}
