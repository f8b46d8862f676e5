import { withoutKeyword } from '../spec/dialects.js';
import { itemRanges, type Line, type Range, sectionRange, splice, splitLines } from '../spec/lines.js';
import { nameKey } from '../spec/scenarios.js';
import { asText, type PlanLine, rewritePlan, tickBreakdown, tickPlan } from './edit-plan.js';

/** A change to the lines of an issue that the engine owns. It is applied to the body as it then is, and twice is as once. */
export type Edit =
  | { of: 'ticks'; traces: number[] }
  | { of: 'breakdown'; features: number[] }
  | { of: 'plan'; plan: PlanLine[]; retired: number[] }
  /** Without `gherkin`, the scenario goes. */
  | { of: 'scenario'; name: string; gherkin?: string }
  | { of: 'claims'; claims: string[]; gherkin: string; areas: string[] };

export function claimLines(claims: readonly string[]): string[] {
  return claims.map((name) => `- Scenario: ${asText(name)}`);
}

function scenarioRange(lines: readonly Line[], name: string): Range | undefined {
  const titles = lines.map(({ text, is }) =>
    is === 'code' && withoutKeyword(text.trim()) !== text.trim() ? withoutKeyword(text.trim()) : undefined,
  );
  const start = titles.findIndex((title) => title !== undefined && nameKey(title) === nameKey(name));
  if (start < 0) return undefined;
  let end = lines.findIndex(
    ({ text, is }, index) => index > start && (is !== 'code' || Boolean(titles[index]) || /^\s*Rule:/.test(text)),
  );
  if (end < 0) end = lines.length;
  // Blank lines, tags and comments at the end belong to what follows.
  while (/^\s*($|[@#])/.test(lines[end - 1]?.text ?? 'Given')) end--;
  return [start, end];
}

function setScenario(body: string, name: string, gherkin: string | undefined): string {
  const lines = splitLines(body);
  const range = scenarioRange(lines, name);
  const texts = gherkin?.split('\n') ?? [];
  if (range) {
    let [start] = range;
    while (!gherkin && /^\s*@/.test(lines[start - 1]?.text ?? '')) start--;
    return splice(lines, [start, range[1]], texts);
  }
  const lastTitle = lines.findLastIndex(({ text, is }) => is === 'code' && withoutKeyword(text.trim()) !== text.trim());
  const close = lines.findIndex(({ is }, index) => lastTitle >= 0 && index > lastTitle && is === 'fence');
  return gherkin && close >= 0 ? splice(lines, [close, close], ['', ...texts]) : body;
}

function inSection(
  body: string,
  name: RegExp,
  change: (lines: Line[], section: Range) => [Range, string[]] | undefined,
): string {
  const lines = splitLines(body);
  const section = sectionRange(lines, name);
  const made = section && change(lines, section);
  return made ? splice(lines, ...made) : body;
}

function setClaims(body: string, { claims, gherkin, areas }: Extract<Edit, { of: 'claims' }>): string {
  const claimed = inSection(body, /^scenario claims?$/i, (lines, section) => {
    const items = itemRanges(lines, section);
    return [[items[0]?.[0] ?? section[0], items.at(-1)?.[1] ?? section[0]], claimLines(claims)];
  });
  const widened = inSection(claimed, /^impacted areas?$/i, (lines, section) => {
    const end = itemRanges(lines, section).at(-1)?.[1] ?? section[0];
    const added = areas.map((area) => `- \`${area}\``).filter((line) => !lines.some(({ text }) => text === line));
    return [[end, end], added];
  });
  const lines = splitLines(widened);
  const summary = lines.findIndex(({ text, is }) => is === 'prose' && /<summary>.*synced from/i.test(text));
  const [open, close] = lines.flatMap(({ is }, index) =>
    summary >= 0 && index > summary && is === 'fence' ? index : [],
  );
  const ended = lines.slice(summary, open).some(({ text }) => /<\/details>/i.test(text));
  return open && close && !ended ? splice(lines, [open + 1, close], gherkin.split('\n')) : widened;
}

export function applyEdits(body: string, edits: readonly Edit[], home: string | undefined): string {
  return edits.reduce((text, edit) => {
    if (edit.of === 'ticks') return tickPlan(text, edit.traces, home);
    if (edit.of === 'breakdown') return tickBreakdown(text, edit.features, home);
    if (edit.of === 'plan') return rewritePlan(text, edit.plan, edit.retired, home);
    return edit.of === 'scenario' ? setScenario(text, edit.name, edit.gherkin) : setClaims(text, edit);
  }, body);
}
