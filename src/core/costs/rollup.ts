import { NO_USAGE, total, type Usage } from '../ledger/ledger.js';
import { type Issue, kindOf } from '../spec/issue.js';
import type { UsageReport } from './usage-report.js';

export type Relative = Pick<Issue, 'number' | 'title' | 'labels' | 'type'> & { closed: boolean };

/** By issue: itself, then its parent and that one's parent. */
export type Lineages = ReadonlyMap<number, readonly Relative[]>;

/** What the ledger has settled. */
export interface Metered {
  all: Usage;
  epics: Record<number, Usage>;
  procedures: Record<string, Usage>;
}

export interface EpicCost {
  /** With neither a number nor a label, this is all that belongs to no Epic. */
  number?: number;
  label?: string;
  title?: string;
  /** What the engine metered, and what USAGE REPORTs state. No token is in both. */
  engine: Usage;
  reported: Usage;
  reports: number;
}

export interface Costs {
  epic_label?: string;
  total_tokens: number;
  total_cost_usd: number;
  epics: EpicCost[];
  procedures: (Usage & { id: string })[];
  /** Engine spend under no Epic or procedure: drafts, and what was settled before such totals were kept. */
  other: Usage;
  /** The one report that counts for each issue. */
  reports: UsageReport[];
  /** Sentences on what could not be read or was left out. */
  notes: string[];
}

function slugOf(label: string): string {
  return label
    .replace(/^\s*epic\s*:/i, '')
    .trim()
    .toLowerCase();
}

function epicLabelOf(line: readonly Relative[]): string | undefined {
  return line.flatMap(({ labels }) => labels).find((label) => /^epic\s*:/.test(label));
}

type Place = Pick<EpicCost, 'number' | 'label' | 'title'>;

/** An issue's Epic is the one above it, or else the one that bears the same `Epic: name` label. */
function placeOf(issue: number, lineages: Lineages, epics: readonly Relative[], metered: Metered): Place {
  const line = lineages.get(issue) ?? [];
  const label = epicLabelOf(line);
  const epic =
    line.find((one) => kindOf(one) === 'epic') ??
    line.find(({ number }) => metered.epics[number]) ??
    epics.find(({ labels }) => label !== undefined && labels.includes(label));
  if (epic) return { number: epic.number, title: epic.title, label: epicLabelOf([epic]) ?? label };
  return metered.epics[issue] ? { number: issue } : { label };
}

/** `epicLabel` keeps one Epic, by its label with or without `Epic:`, or by its number. */
export function rollUp(
  metered: Metered,
  reports: readonly UsageReport[],
  lineages: Lineages,
  epicLabel?: string,
): Omit<Costs, 'notes'> {
  const known = [...lineages.values()].flat().filter((one) => kindOf(one) === 'epic');
  const wanted = epicLabel ? slugOf(epicLabel).replace(/^#/, '') : undefined;
  const groups = new Map<number | string | undefined, EpicCost>();
  const groupOf = (issue: number): EpicCost | undefined => {
    const place = placeOf(issue, lineages, known, metered);
    if (wanted !== undefined && wanted !== String(place.number) && wanted !== slugOf(place.label ?? '')) return;
    const key = place.number ?? place.label;
    groups.set(key, groups.get(key) ?? { ...place, engine: NO_USAGE, reported: NO_USAGE, reports: 0 });
    return groups.get(key);
  };
  for (const [issue, usage] of Object.entries(metered.epics)) {
    const group = groupOf(Number(issue));
    if (group) group.engine = total([group.engine, usage]);
  }
  const counted: UsageReport[] = [];
  for (const report of new Map(reports.map((one) => [one.issue, one])).values()) {
    const group = groupOf(report.issue);
    if (!group) continue;
    group.reported = total([group.reported, { tokens: report.tokens, usd: report.usd ?? 0 }]);
    group.reports++;
    counted.push(report);
  }
  const order = ({ number, label }: EpicCost): string =>
    number ? `0${String(number).padStart(10, '0')}` : label ? `1${label}` : '2';
  const epics = [...groups.values()].sort((a, b) => (order(a) < order(b) ? -1 : 1));
  const procedures = Object.entries(wanted === undefined ? metered.procedures : {})
    .map(([id, usage]) => ({ id, ...total([usage]) }))
    .sort((a, b) => (a.id < b.id ? -1 : 1));
  const named = total([...epics.map(({ engine }) => engine), ...procedures]);
  const rest = total([metered.all, { tokens: -named.tokens, usd: -named.usd }]);
  const other = wanted === undefined ? { tokens: Math.max(0, rest.tokens), usd: Math.max(0, rest.usd) } : NO_USAGE;
  const { tokens, usd } = total([named, other, ...epics.map(({ reported }) => reported)]);
  return {
    epic_label: epicLabel,
    total_tokens: tokens,
    total_cost_usd: usd,
    epics,
    procedures,
    other,
    reports: counted,
  };
}
