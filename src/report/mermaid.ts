import { type Board, type State, STATES } from '../core/control/board.js';
import { count, oneLine } from '../core/text.js';
import { fenced } from './fit.js';

/** With more Traces than this, a picture of them all says less than one of the Features. */
const MAX_TRACES = 40;
const MAX_FEATURES = 16;
/** Mermaid refuses 500 edges or 50,000 characters, and older releases 280 edges. The rest of the body needs room too. */
const MAX_EDGES = 250;
const MAX_BYTES = 12_000;
/** GitHub shrinks a graph to the width of the page, which this many boxes fill. Height costs nothing. */
const ACROSS = 4;

/** White text has a contrast of 4.5 or more on each, so they serve light and dark pages alike. Words say the same. */
const LOOKS: Record<State, { fill: string; words: string }> = {
  person: { fill: '#cf222e', words: 'needs a person' },
  working: { fill: '#9a6700', words: 'in progress' },
  pull: { fill: '#1a7f37', words: 'pull request open' },
  waiting: { fill: '#656d76', words: 'waiting' },
  merged: { fill: '#8250df', words: 'merged' },
  dropped: { fill: '#424a53', words: 'not planned' },
};
/** Releases of Mermaid differ in these defaults. */
const SETTINGS = '%%{init: {"flowchart": {"wrappingWidth": 170, "nodeSpacing": 35, "rankSpacing": 30}}}%%';
const FRAME = 'fill:#8b949e1a,stroke:#8b949e';

type Part = Board['features'][number];

/**
 * All but letters, digits and spaces become entity codes. Mermaid also acts on `direction TB` anywhere in a line, and
 * release 11 looks for `$$`, `fa:fa-` and `\n` after decoding, so a word joiner goes into those.
 */
function inert(text: string): string {
  return text
    .replace(/[$:\\](?=[$fn])/g, '$&\u2060')
    .replace(/[^\p{L}\p{N} ]|(?<=direction) /giu, (character) => `#${character.codePointAt(0) ?? 0};`);
}

function label({ titles, done, states }: Board, issue: number, ...below: string[]): string {
  const tick = !states && done.includes(issue) ? '✓ ' : '';
  const title = inert(`${tick}#${issue} ${oneLine(titles[issue] ?? '', 40)}`.trim());
  return `"${[title, ...below.map((line) => `<i>${inert(line)}</i>`)].join('<br>')}"`;
}

function box(board: Board, issue: number, ...tally: string[]): string {
  const state = board.states?.[issue];
  const below = state ? [LOOKS[state].words, ...tally] : tally;
  return `n${issue}(${label(board, issue, ...below)})${state ? `:::${state}` : ''}`;
}

function featureBox(board: Board, { number, subPhases }: Part): string {
  const traces = subPhases.flat();
  const merged = traces.filter((trace) => board.states?.[trace] === 'merged').length;
  const all = count(traces.length, 'Trace');
  return box(board, number, merged > 0 && merged < traces.length ? `${merged} of ${all} merged` : all);
}

function directionOf(ranks: readonly (readonly unknown[])[]): string {
  return ranks.length <= Math.max(ACROSS, ...ranks.map(({ length }) => length)) ? 'LR' : 'TB';
}

function traceEdges({ timing }: Board, { number, subPhases }: Part): string[] {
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

function featureEdges({ timing }: Board, shown: readonly Part[]): string[] {
  return shown.flatMap(({ number }) =>
    (timing[number]?.after ?? [])
      .filter((blocker) => shown.some((other) => other.number === blocker))
      .map((blocker) => `n${blocker} --> n${number}`),
  );
}

/** Features stand in one column, held there by invisible links, each around its Traces. */
function withTraces(board: Board): string[] {
  const { features, timing } = board;
  const nodes = features.flatMap((feature) => {
    const { number, subPhases } = feature;
    if (!timing[number] || subPhases.flat().length === 0) return featureBox(board, feature);
    // A frame has no colour of its own, so it says what only the Feature waits for.
    const state = board.states?.[number];
    const stroke = state === 'person' ? `,stroke:${LOOKS.person.fill},stroke-width:2px` : '';
    return [
      `subgraph n${number}[${label(board, number)}]`,
      `  direction ${directionOf(subPhases)}`,
      ...[...subPhases.flat().map((trace) => box(board, trace)), ...traceEdges(board, feature)].map(
        (line) => `  ${line}`,
      ),
      'end',
      `style n${number} ${FRAME}${stroke}`,
    ];
  });
  const needs = featureEdges(board, features);
  const pairs = features.slice(1).map(({ number }, index) => [features[index]?.number ?? 0, number] as const);
  const column = pairs.filter(([a, b]) => !needs.includes(`n${a} --> n${b}`) && !needs.includes(`n${b} --> n${a}`));
  return ['flowchart TB', ...nodes, ...needs, ...column.map(([a, b]) => `n${a} ~~~ n${b}`)];
}

/** Of many Features, those that most claim attention. The others are counted. */
function featuresOnly(board: Board): string[] {
  const { features, timing, states, done } = board;
  const urgency = ({ number }: Part): number =>
    STATES.indexOf(states?.[number] ?? (timing[number] ? 'waiting' : 'merged'));
  const chosen = features.toSorted((a, b) => urgency(a) - urgency(b)).slice(0, MAX_FEATURES);
  const shown = features.filter((feature) => chosen.includes(feature));
  const rest = features.filter((feature) => !chosen.includes(feature));
  const complete = rest.filter(({ number }) => done.includes(number)).length;
  const depths = new Map<number, number>();
  for (const { number } of shown)
    depths.set(number, 1 + Math.max(-1, ...(timing[number]?.after ?? []).map((blocker) => depths.get(blocker) ?? -1)));
  const ranks = [...new Set(depths.values())].map((depth) => [...depths.values()].filter((one) => one === depth));
  return [
    `flowchart ${directionOf(ranks)}`,
    ...shown.map((feature) => featureBox(board, feature)),
    ...(rest.length > 0
      ? [`rest["${count(rest.length, 'more Feature')}<br><i>${complete} complete</i>"]`, `style rest ${FRAME}`]
      : []),
    ...featureEdges(board, shown),
  ];
}

function block(lines: readonly string[]): string | undefined {
  const classes = STATES.filter((state) => lines.some((line) => line.endsWith(`:::${state}`))).map(
    (state) => `classDef ${state} fill:${LOOKS[state].fill},stroke:${LOOKS[state].fill},color:#fff`,
  );
  const text = `${SETTINGS}\n${[...lines, ...classes].join('\n  ')}`;
  const edges = lines.filter((line) => /^\s*n\d+ (-->|-\.->|~~~) /.test(line)).length;
  return edges <= MAX_EDGES && Buffer.byteLength(text) <= MAX_BYTES ? fenced(text, 'mermaid') : undefined;
}

/** An Epic as a flowchart: a solid arrow for "needs", a dotted one for "shares files". Traces go first when it is too large. */
export function epicGraph(board: Board, detail: 'traces' | 'features' = 'traces'): string | undefined {
  const { features } = board;
  if (features.length === 0) return undefined;
  const few =
    features.length <= MAX_FEATURES && features.flatMap(({ subPhases }) => subPhases.flat()).length <= MAX_TRACES;
  return (detail === 'traces' && few ? block(withTraces(board)) : undefined) ?? block(featuresOnly(board));
}
