import { readYaml } from '../config/yaml.js';
import type { Classification } from '../config/config.js';

export interface Label {
  name: string;
  color: string;
  description: string;
}

/** The labels that PLATE's health check grades. */
export const PLATE_LABELS = ['Bug', 'Feature', 'Epic', 'Documentation', 'Research', 'Design', 'Question'] as const;

/** The labels that the engine reads or applies. `init` creates them. GitHub ignores their case. */
export const EXPECTED_LABELS: readonly Label[] = (
  [
    ['Epic', '5319e7', 'A goal, made of Features'],
    ['Feature', '0075ca', 'A capability, made of Traces'],
    ['trace', 'e4e669', 'One thin slice of a Feature, and one pull request'],
    ['Bug', 'd73a4a', 'Something is broken'],
    ['Task', 'c5def5', 'Work for a person'],
    ['Question', 'd876e3', 'Something unknown, with a signal that says when it is answered'],
    ['Research', '006b75', 'Something to find out'],
    ['Design', 'bfd4f2', 'Something to design'],
    ['Documentation', '0075ca', 'Changes to the docs'],
    ['Audit', 'f9d0c4', 'Found by a scheduled procedure'],
    ['risk:low', '0e8a16', 'May merge unattended at any tolerance but off'],
    ['risk:medium', 'fbca04', 'May merge unattended from medium tolerance'],
    ['risk:high', 'd93f0b', 'May merge unattended at high tolerance'],
    ['risk:critical', 'b60205', 'Never merges unattended'],
    ['auto-merge', '1d76db', 'Merge this pull request when it is green and its risk allows'],
    ['need:human-review', 'ededed', 'Reserved for a person'],
    ['need:refinement', 'ededed', 'A stub, which nothing builds yet'],
    ['implemented', 'c2e0c6', 'The Trace has been built'],
    ['verified', '0e8a16', "The engine's own test run proved the Trace"],
  ] as const
).map(([name, color, description]) => ({ name, color, description }));

/** An issue type stands in for these where `.wtf/config.json` says so. */
const KINDS = ['Epic', 'Feature', 'trace', 'Bug'];

export function expectedLabels(classification?: Classification): Label[] {
  return EXPECTED_LABELS.filter(({ name }) => classification !== 'types' || !KINDS.includes(name));
}

export function lacking(wanted: readonly string[], present: readonly string[]): string[] {
  const seen = new Set(present.map((name) => name.toLowerCase()));
  return wanted.filter((name) => !seen.has(name.toLowerCase()) && seen.add(name.toLowerCase()));
}

/** The names in a label registry: a list of `{ name }`, alone or under `labels`. Undefined if it is not YAML. */
export function registeredLabels(text: string): string[] | undefined {
  const { value, error } = readYaml(text, { schema: 'failsafe' });
  if (error) return undefined;
  const root = value as { labels?: unknown } | null;
  const all = Array.isArray(root) ? root : root?.labels;
  return (Array.isArray(all) ? (all as ({ name?: unknown; delete?: unknown } | null)[]) : []).flatMap((label) =>
    typeof label?.name === 'string' && label.delete !== 'true' ? label.name : [],
  );
}
