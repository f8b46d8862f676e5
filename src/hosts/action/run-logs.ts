import { warning } from '@actions/core';
import type { Upload } from '../../app/job.js';
import { explain } from '../../core/failure.js';
import type { RunReport } from '../../core/procedures/ending.js';

const RETENTION_DAYS = 30;

/** The Discussion has the same text, so a log that cannot be uploaded fails nothing. */
export async function uploadLogs(runs: readonly RunReport[], upload: Upload): Promise<void> {
  for (const { id, key, kept } of runs) {
    if (!kept) continue;
    await upload(`procedure-${id}-${key}`, [kept.file], kept.folder, RETENTION_DAYS).catch((error: unknown) => {
      warning(`The log of the procedure ${id} could not be uploaded: ${explain(error)}`);
    });
  }
}
