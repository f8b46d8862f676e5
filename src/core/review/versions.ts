import { isUnapproved } from '../control/approval.js';
import { markerKey } from '../markers.js';
import { isUnstarted } from '../schedule/standing.js';
import type { Snapshot } from '../snapshot.js';
import { plainTitle } from '../spec/issue.js';
import { withoutSections } from '../spec/lines.js';
import { textWithoutCopy } from '../spec/trace.js';
import type { Epic, Feature } from '../spec/tree.js';
import { digest } from '../text.js';

/** What one review reads at most. Features beyond it go to the next. */
export const REVIEW_BYTES = 80_000;

const specs = new WeakMap<Feature, string>();

function plain(body: string, ...owned: RegExp[]): string {
  return textWithoutCopy(withoutSections(body, ...owned))
    .replace(/\[[ x]\] /gi, '')
    .replace(/^[ \t]*(-{3,}|#+)[ \t]*$/gm, '')
    .replace(/\n\s*\n/g, '\n\n')
    .trim();
}

/** What people wrote of a Feature and its Traces. What the engine keeps up is left out, so a re-aim or a ticked box is no new version. */
export function specOf(feature: Feature): string {
  const write = (): string => {
    const traces = feature.traces.filter(({ body }) => !markerKey(body)).sort((a, b) => a.number - b.number);
    return [
      `# Feature #${feature.number}: ${plainTitle(feature)}\n\n${plain(feature.body, /^trace plan$/i)}`,
      ...traces.map(
        (trace) =>
          `# Trace #${trace.number}: ${plainTitle(trace)}\n\n${plain(trace.body, /^scenario claims?$/i, /^impacted areas?$/i, /^test mapping$/i)}`,
      ),
    ].join('\n\n');
  };
  const spec = specs.get(feature) ?? write();
  specs.set(feature, spec);
  return spec;
}

export function aimsOf(epic: Epic): string {
  return plain((epic.lone ? epic.lone.epic?.body : epic.body) ?? '', /^feature breakdown$/i);
}

export function versionOf(epic: Epic, feature: Feature): string {
  return digest([aimsOf(epic), specOf(feature)]);
}

/** Whether a Feature has Traces to start from a text that no review has read. Text that nobody has approved goes to no agent. */
export function needsReading(snapshot: Snapshot, epic: Epic, feature: Feature): boolean {
  if (!snapshot.config.engine.review_spec || feature.state !== 'open') return false;
  if (!feature.traces.some((trace) => isUnstarted(snapshot, trace))) return false;
  if (
    [epic, feature, ...feature.traces.filter(({ body }) => !markerKey(body))].some((issue) =>
      isUnapproved(snapshot, epic, issue),
    )
  )
    return false;
  return snapshot.ledger.epics[epic.number]?.reviewed?.[feature.number]?.version !== versionOf(epic, feature);
}
