import { CONTEMPLATION_BEGIN, CONTEMPLATION_END } from '../core/audits/answers.js';
import type { Contemplation, FollowUp } from '../core/audits/contemplation.js';
import { NO_USAGE } from '../core/ledger/ledger.js';
import type { Finding } from '../core/procedures/outcome.js';
import { oneLine, quote } from '../core/text.js';
import type { Instant } from '../core/time.js';
import { paragraphs } from './fit.js';
import { usageBlock } from './usage.js';
import { bullets } from './waits.js';

const MOST_MISSING = 20;
const RESERVED = {
  outsider: 'Its author has no write access, so its answer signal is not read. Close it when you are satisfied.',
  reopened: 'It was reopened, so only a person closes it now.',
};

export function followUpFinding(question: number, { key, type, action, at }: FollowUp): Finding {
  return {
    key,
    title: `[${type}]: ${oneLine(action, 100)}`,
    labels: [type, 'need:refinement'],
    body: paragraphs(
      `The answer to Question #${question} calls for this:`,
      `> ${quote(action, 1000)}`,
      'Nothing is built from it until a person refines and approves it. Close it if it is not wanted.',
      `<!-- plate-contemplation-child: parent=q${question} @${at} -->`,
    ),
  };
}

/** The comment on a Question. The same facts give the same text. */
export function contemplationText({ missing, reserved, closes }: Contemplation, now: Instant): string {
  const lacks = bullets(missing.slice(0, MOST_MISSING).map((one) => quote(one, 300)));
  const open = paragraphs(
    'This Question stays open until:',
    lacks,
    'Answer again, tick what is done, or close it yourself.',
  );
  return paragraphs(
    CONTEMPLATION_BEGIN,
    closes ? 'The answer signal is met, so this Question is closed.' : reserved ? RESERVED[reserved] : open,
    // PLATE's own workflow looks for one on a closed Question. The sweep asks no model.
    closes && usageBlock(NO_USAGE, now, now),
    CONTEMPLATION_END,
  );
}
