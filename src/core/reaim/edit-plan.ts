import { BULLET, itemRanges, type Line, type Range, sectionRange, spliceAll, splitLines } from '../spec/lines.js';
import { BREAKDOWN, readBreakdown } from '../spec/links.js';
import { parseBody } from '../spec/markdown.js';
import { readTracePlan } from '../spec/trace-plan.js';

/** A Trace Plan item as it is to be. `claims` is given only where they change, and `label` only for a new item. */
export interface PlanLine {
  trace: number;
  claims?: string[];
  label?: string;
}

interface Written {
  range: Range;
  texts: string[];
  trace?: number;
}

const CLAIMS = /\(claims?\b(?:"[^"]*"|“[^”]*”|[^()"“])*\)/i;
const NUMBER = /^(\s*)\d+/;

function writtenItems(lines: readonly Line[], home: string | undefined): Written[] {
  const section = sectionRange(lines, /^trace plan$/i);
  const all = (section ? itemRanges(lines, section) : []).map((range) => {
    const texts = lines.slice(...range).map(({ text }) => text);
    return { range, texts, trace: readTracePlan(parseBody(`# Trace Plan\n${texts.join('\n')}`), home)[0]?.issue };
  });
  const numbered = all.filter(({ texts }) => NUMBER.test(texts[0] ?? ''));
  return numbered.length > 0 ? numbered : all;
}

/** An item without a box gets none. */
function tickItems(lines: readonly Line[], items: readonly Range[]): string {
  const box = new RegExp(`(${BULLET.source})\\[ \\]`);
  return spliceAll(
    lines,
    items.map(([start]) => [[start, start + 1], [(lines[start]?.text ?? '').replace(box, '$1[x]')]]),
  );
}

/** Ticks some Traces' items in a Trace Plan. */
export function tickPlan(body: string, traces: readonly number[], home: string | undefined): string {
  const lines = splitLines(body);
  const due = writtenItems(lines, home).flatMap(({ trace, range }) => (traces.includes(trace ?? 0) ? [range] : []));
  return tickItems(lines, due);
}

/** Ticks some Features' items in a Feature Breakdown. */
export function tickBreakdown(body: string, features: readonly number[], home: string | undefined): string {
  const lines = splitLines(body);
  const section = sectionRange(lines, BREAKDOWN);
  const due = (section ? itemRanges(lines, section) : []).filter((range) => {
    const texts = lines.slice(...range).map(({ text }) => text);
    return features.includes(readBreakdown(parseBody(`# Features\n${texts.join('\n')}`), home)[0] ?? 0);
  });
  return tickItems(lines, due);
}

/** A scenario's name where Markdown, a mention or a reference could make something else of it. */
export function asText(name: string): string {
  return /[@#<[*_`\\]|:\/\//.test(name) ? `\`${name.replaceAll('`', "'")}\`` : name;
}

function linesOf({ trace, claims, label }: PlanLine, was: Written | undefined, bullet: string): string[] {
  const clause = `(claims: ${(claims ?? []).map((name) => `"${asText(name.replaceAll('"', "'"))}"`).join(', ')})`;
  if (!was) return [`${bullet}[ ] ☄️ ${label ?? 'Deepening'} ${clause} #${trace}`];
  return claims
    ? was.texts
        .join('\n')
        .replace(CLAIMS, () => clause)
        .split('\n')
    : was.texts;
}

/** Puts `plan` into the places of its own items and the `retired` ones, and renumbers. No other line changes. */
export function rewritePlan(
  body: string,
  plan: readonly PlanLine[],
  retired: readonly number[],
  home: string | undefined,
): string {
  const lines = splitLines(body);
  const items = writtenItems(lines, home);
  const ours = new Set([...plan.map(({ trace }) => trace), ...retired]);
  const bullet = BULLET.exec(items.at(-1)?.texts[0] ?? '')?.[0] ?? '';
  const queue = plan.map((line) =>
    linesOf(
      line,
      items.find(({ trace }) => trace === line.trace),
      bullet,
    ),
  );
  const last = items.findLast(({ trace }) => ours.has(trace ?? 0)) ?? items.at(-1);
  const filled = items.map((item) => [
    ...(ours.has(item.trace ?? 0) ? queue.splice(0, 1) : [item.texts]),
    ...(item === last ? queue.splice(0) : []),
  ]);
  // Where every item is `1.`, Markdown does the counting.
  const counts = items.length < 2 || new Set(items.map(({ texts }) => NUMBER.exec(texts[0] ?? '')?.[0])).size > 1;
  let ordinal = 0;
  const numbered = ([first = '', ...rest]: string[]): string[] => [
    counts ? first.replace(NUMBER, (_, indent: string) => `${indent}${++ordinal}`) : first,
    ...rest,
  ];
  return spliceAll(
    lines,
    items.map(({ range }, index) => [range, (filled[index] ?? []).flatMap(numbered)]),
  );
}
