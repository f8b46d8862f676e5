import type { Usage } from '../core/ledger/ledger.js';
import { dollars } from '../core/text.js';
import { type Instant, SECOND } from '../core/time.js';
import { fenced } from './fit.js';

/** PLATE takes the first usage block that it finds, so this goes before anyone's quoted text. */
export function usageBlock({ tokens, usd }: Usage, from: Instant, to: Instant): string {
  const seconds = Math.max(0, Math.floor((Date.parse(to) - Date.parse(from)) / SECOND));
  const duration = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60, seconds % 60]
    .map((part) => String(part).padStart(2, '0'))
    .join(':');
  return fenced(
    `=== USAGE REPORT ===\ntokens: ${tokens}\ncost: ${dollars(usd)}\nduration: ${duration}\n=== END USAGE REPORT ===`,
  );
}
