import { STUB_LABEL } from '../draft/record.js';
import { askPerson, type Wait } from '../effects.js';
import type { Snapshot } from '../snapshot.js';
import type { OpenPull } from '../stack/pull.js';
import { list, quote } from '../text.js';
import { declaredRisks, exceeds, highest, reviewLabel, type Risk, type Tolerance } from './levels.js';
import { protectedAmong } from './protected.js';

/** The higher of what people declared, in `labels` of the pull request's issues or on itself, and what its diff shows. */
export function riskOf({ config }: Snapshot, labels: readonly string[], pull?: OpenPull): Risk {
  const touched = protectedAmong(pull?.paths ?? [], config.engine.protected_paths);
  return touched.length > 0 ? 'critical' : highest(declaredRisks([...labels, ...(pull?.labels ?? [])]));
}

/** Why the knob keeps a pull request from merging unattended, if it does. */
export function whyTooRisky(
  snapshot: Snapshot,
  issue: number,
  labels: readonly string[],
  pull: OpenPull,
  tolerance: Tolerance,
): Wait | undefined {
  const byHand = `Review and merge pull request #${pull.number} by hand`;
  if (!pull.paths) return askPerson(issue, 'GitHub cannot list all the files that it changes', `${byHand}.`);
  const touched = protectedAmong(pull.paths, snapshot.config.engine.protected_paths);
  if (touched.length > 0)
    return askPerson(issue, `it changes protected paths (${list(touched.map((path) => quote(path)))})`, `${byHand}.`);
  const label = reviewLabel([...labels, ...pull.labels]);
  if (label) return askPerson(issue, `it is labelled ${quote(label)}`, `${byHand}, or remove the label.`);
  const risk = riskOf(snapshot, labels, pull);
  if (risk === 'critical')
    return askPerson(issue, 'its risk is `critical`, or a `risk:` label cannot be read', `${byHand}.`);
  if (!exceeds(risk, tolerance)) return undefined;
  return askPerson(
    issue,
    `its risk is \`${risk}\`, above the tolerance of \`${tolerance}\``,
    `${byHand}, or raise \`autonomy.risk_tolerance\`.`,
  );
}

/** Why a Trace is a person's from the start, if it is. */
export function whyHumanOnly(
  { config }: Snapshot,
  labels: readonly string[],
  areas: readonly string[],
): string | undefined {
  const declared = protectedAmong(areas, config.engine.protected_paths);
  if (declared.length > 0) return `it declares protected paths (${list(declared.map((path) => quote(path)))})`;
  const label = reviewLabel(labels) ?? labels.find((one) => one === STUB_LABEL);
  if (label) return `it is labelled ${quote(label)}`;
  return declaredRisks(labels).includes('critical')
    ? 'its risk is `critical`, or its `risk:` label cannot be read'
    : undefined;
}
