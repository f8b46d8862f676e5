import { warning } from '@actions/core';
import type { Upload } from '../../app/job.js';
import { explain } from '../../core/failure.js';
import type { RunReport } from '../../core/procedures/ending.js';
import { runSentence } from '../../report/procedure-run.js';

const RETENTION_DAYS = 30;

/**
 * Says what each run found, and uploads its log. Neither a failed run nor a failed upload fails the job: that would
 * cancel the work which the same tick admitted.
 */
export async function showRuns(
  runs: readonly RunReport[],
  say: (sentence: string) => void,
  upload: Upload,
): Promise<void> {
  for (const run of runs) {
    const { id, key, kept, lines, result } = run;
    for (const line of lines) say(`${id}: ${line}`);
    if (result === 'failed' || result === 'broken') warning(runSentence(run));
    if (!kept) continue;
    await upload(`procedure-${id}-${key}`, [kept.file], kept.folder, RETENTION_DAYS).catch((error: unknown) => {
      warning(`The log of the procedure ${id} could not be uploaded: ${explain(error)}`);
    });
  }
}
