import { expectedLabels, lacking, registeredLabels } from '../../core/audits/labels.js';
import { type Classification, parseWtf } from '../../core/config/config.js';
import { quote } from '../../core/text.js';
import type { GitHub } from '../../github/client.js';
import { allNodes, PAGE_INFO } from '../../github/connections.js';
import { readTexts } from '../../github/tracked-files.js';
import type { Inspection } from '../inspection.js';
import type { Problem } from './check.js';

const REGISTRY = '.github/labels.yml';
const MOST_NAMED = 30;

export async function readLabelNames(github: GitHub): Promise<string[]> {
  const labels = await allNodes<{ name: string }>(
    github,
    `labels(first: 100, after: $after) { ${PAGE_INFO} nodes { name } }`,
  );
  return labels.map(({ name }) => name);
}

/** A broken file is the config check's to report. */
function classificationIn(text: string | undefined): Classification | undefined {
  try {
    return parseWtf(text).classification;
  } catch {
    return undefined;
  }
}

function named(labels: readonly string[]): string {
  const some = labels.slice(0, MOST_NAMED).map((name) => quote(name, 50));
  return some.join(', ') + (labels.length > MOST_NAMED ? ` and ${labels.length - MOST_NAMED} more` : '');
}

/** The labels that the engine expects, and those that the repository's own registry lists. */
export async function checkLabels({ github, repository }: Inspection): Promise<Problem[]> {
  const [present, [registry]] = await Promise.all([
    readLabelNames(github),
    readTexts(github, repository.policy.oid, [REGISTRY]),
  ]);
  const expected = expectedLabels(classificationIn(repository.wtfConfig)).map(({ name }) => name);
  const missing = lacking(expected, present);
  const registered = registeredLabels(registry ?? '');
  const unsynced = lacking(registered ?? [], [...present, ...missing]);
  const problems: Problem[] = [];
  if (missing.length > 0)
    problems.push({
      kind: 'missing-labels',
      message: `These labels do not exist: ${named(missing)}.`,
      fix: 'Run `plate init`, or create them by hand.',
    });
  if (!registered)
    problems.push({ kind: 'label-registry', message: `\`${REGISTRY}\` is not valid YAML.`, fix: 'Correct it.' });
  if (unsynced.length > 0)
    problems.push({
      kind: 'label-registry',
      message: `\`${REGISTRY}\` lists labels that do not exist: ${named(unsynced)}.`,
      fix: 'Create them, or take them out of the file.',
    });
  return problems;
}
