import type { PlanView } from '../core/control/plan-view.js';
import { count, oneLine } from '../core/text.js';
import { fenced } from './fit.js';

/** With more Traces than this, a picture of them all says less than one of the Features. */
const MAX_TRACES = 40;
/** Mermaid draws no more than 500 edges, and the rest of the comment needs room too. */
const MAX_EDGES = 300;
const MAX_BYTES = 12_000;

/** All but letters, digits and spaces become entity codes. Mermaid also acts on `direction TB` anywhere in a line. */
function inert(text: string): string {
  return text.replace(/[^\p{L}\p{N} ]|(?<=direction) /giu, (character) => `#${character.codePointAt(0) ?? 0};`);
}

function label({ titles, done }: PlanView, issue: number, more: string = ''): string {
  return `"${inert(`${done.includes(issue) ? '✓ ' : ''}#${issue} ${oneLine(titles[issue] ?? '', 40)}`.trim() + more)}"`;
}

function traceEdges({ timing }: PlanView, { number, subPhases }: PlanView['features'][number]): string[] {
  const [[skeleton] = [], second = []] = subPhases;
  if (!timing[number] || skeleton === undefined) return [];
  return [
    ...second.map((trace) => `n${skeleton} --> n${trace}`),
    ...timing[number].causes.flatMap(({ trace, buildsOn, shares }) => [
      ...buildsOn.map((earlier) => `n${earlier} --> n${trace}`),
      ...shares.map((earlier) => `n${earlier.trace} -.-> n${trace}`),
    ]),
  ];
}

function draw(view: PlanView): string | undefined {
  const { features, timing } = view;
  const detailed = features.flatMap(({ subPhases }) => subPhases.flat()).length <= MAX_TRACES;
  const nodes = features.flatMap(({ number, subPhases }) => {
    const traces = subPhases.flat();
    if (!detailed || !timing[number] || traces.length === 0)
      return `n${number}[${label(view, number, `, ${count(traces.length, 'Trace')}`)}]`;
    return [
      `subgraph n${number}[${label(view, number)}]`,
      ...traces.map((trace) => `  n${trace}(${label(view, trace)})`),
      'end',
    ];
  });
  const edges = features.flatMap((feature) => [
    ...(detailed ? traceEdges(view, feature) : []),
    ...(timing[feature.number]?.after ?? []).map((blocker) => `n${blocker} --> n${feature.number}`),
  ]);
  const text = ['flowchart LR', ...nodes, ...edges].join('\n  ');
  const drawable = nodes.length > 0 && edges.length <= MAX_EDGES && Buffer.byteLength(text) <= MAX_BYTES;
  return drawable ? fenced(text, 'mermaid') : undefined;
}

/** The plan as a flowchart: a solid arrow for "needs", a dotted one for "shares files". Titles go first when it is too large. */
export function planGraph(view: PlanView): string | undefined {
  return draw(view) ?? draw({ ...view, titles: {} });
}
