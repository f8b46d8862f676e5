import type { RunReport } from '../core/procedures/ending.js';
import type { Filing } from '../core/procedures/findings.js';
import { marker } from '../core/markers.js';
import { quote } from '../core/text.js';
import { agentWords } from './chore.js';
import { fit, paragraphs } from './fit.js';
import { usageBlock } from './usage.js';
import { bullets } from './waits.js';

const LINES_BYTES = 25_000;
const WORDS_BYTES = 30_000;

export function runSentence({ id, result, reason }: RunReport): string {
  if (result === 'applied') return `Ran the procedure \`${id}\`.`;
  if (result === 'dry-run') return `Ran the procedure \`${id}\` without applying anything: ${reason ?? ''}.`;
  return `The procedure \`${id}\` ${result === 'failed' ? 'failed' : 'cannot run'}: ${reason ?? ''}.`;
}

/** What became of a finding, or in a dry run what would. */
export function filingSentence({ is, issue = 0 }: Filing, title: string, dry: boolean): string {
  const sentences: Record<Filing['is'], string> = {
    new: dry ? 'Would open an issue' : `Opened #${issue}`,
    updated: `${dry ? 'Would update' : 'Updated'} #${issue}`,
    reopened: `${dry ? 'Would reopen' : 'Reopened'} #${issue}`,
    cleared: `${dry ? 'Would close' : 'Closed'} #${issue}, which is no longer found`,
    known: `Still open in #${issue}`,
    dismissed: `Left closed in #${issue}`,
  };
  return `${sentences[is]}: ${quote(title)}.`;
}

/** The line by which a run's comment is found again. */
export function runMarker(key: string): string {
  return marker(`run-${key}`);
}

/** The run's comment in the Discussion, which is also its log. */
export function runComment(report: RunReport): string {
  const { id, key, cadence, risk, result, lines, words, started, ended } = report;
  const dry = result === 'dry-run' ? ' dry_run=True' : '';
  return paragraphs(
    `<!-- PLATE-PROCEDURE-RUN:${id} cadence=${cadence.replaceAll(' ', '_')} risk=${risk}${dry} -->\n${runMarker(key)}`,
    usageBlock(report, started, ended),
    runSentence(report),
    fit(bullets(lines), LINES_BYTES),
    ...words.map((said) => agentWords(said, WORDS_BYTES / words.length)),
  );
}
