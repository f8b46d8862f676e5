import { STUB_LABEL } from '../draft/record.js';
import { askPerson, type Wait } from '../effects.js';
import type { Snapshot } from '../snapshot.js';
import { locate } from '../spec/tree.js';
import type { OpenPull } from '../stack/pull.js';
import { list, quote } from '../text.js';
import { classify, type Shown } from './diff.js';
import { declaredRisks, exceeds, highest, reviewLabel, type Risk, RISKS, type Tolerance } from './levels.js';
import { whyAbove } from './matrix.js';
import { protectedAmong } from './protected.js';

/** A feature pull request answers for its size only beyond that of the pull requests that merged into it. */
function shownBy({ config, open, ended }: Snapshot, pull: OpenPull): Shown | undefined {
  const { paths = [], files, branch } = pull;
  const isFeature = branch.startsWith('feature/') && open.includes(pull);
  const gathered = ended.filter(({ base, mergedAt }) => mergedAt && base === branch && isFeature);
  const sum = (key: 'lines' | 'files'): number => gathered.reduce((all, { size }) => all + (size?.[key] ?? 0), 0);
  return classify({ paths, files, judged: { lines: sum('lines'), files: sum('files') } }, config.engine.risk_rules);
}

/** The higher of what people declared, in `labels` of the pull request's issues or on itself, and what its diff shows. */
export function riskOf(snapshot: Snapshot, labels: readonly string[], pull?: OpenPull): Risk {
  if (protectedAmong(pull?.paths ?? [], snapshot.config.engine.protected_paths).length > 0) return 'critical';
  const shown = pull && shownBy(snapshot, pull);
  return highest([...declaredRisks([...labels, ...(pull?.labels ?? [])]), shown?.risk ?? 'low']);
}

/** What makes one of our pull requests show its risk. */
export function riskLabels({ labels }: OpenPull, risk: Risk): { add: string[]; remove: string[] } {
  const lower = RISKS.filter((other) => exceeds(risk, other)).map((other) => `risk:${other}`);
  return {
    add: labels.includes(`risk:${risk}`) ? [] : [`risk:${risk}`],
    remove: lower.filter((label) => labels.includes(label)),
  };
}

/** A tolerance that an Epic or its work was given outranks `.plate`, so raising that would change nothing. */
function howToRaise({ epics, ledger }: Snapshot, issue: number, risk: Risk): string {
  const item = ledger.items[issue];
  const epic = item?.epic ?? locate(epics, issue)?.epic.number;
  return epic && (item?.tolerance ?? ledger.epics[epic]?.risk)
    ? `raise its Epic's own tolerance with \`plate go ${epic} --risk ${risk}\``
    : 'raise `autonomy.risk_tolerance`';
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
  const above = whyAbove(tolerance, 'merging', risk);
  if (!above) return undefined;
  const shown = shownBy(snapshot, pull);
  const because = shown?.risk === risk ? `, because ${shown.because}` : '';
  if (risk === 'critical')
    return askPerson(
      issue,
      `its risk is \`critical\`${because || ', or a `risk:` label cannot be read'}`,
      `${byHand}.`,
    );
  return askPerson(issue, above + because, `${byHand}, or ${howToRaise(snapshot, issue, risk)}.`);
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
