import { markerKey } from '../markers.js';

/** What one of PLATE's usage blocks says. `usd` and `duration` are absent where it gives none that can be read. */
export interface UsageBlock {
  tokens: number;
  usd?: number;
  duration?: string;
}

/** A usage block, with the issue that it is about and the comment that holds it. */
export interface UsageReport extends UsageBlock {
  issue: number;
  day: string;
  url: string;
}

const OPENING = /^[ \t`*]*={3,}[ \t]*USAGE[ \t]+REPORT[ \t]*={3,}/gim;
const CLOSING = /={3,}[ \t]*END[ \t]+USAGE/i;
const WHOLE = /^(?:\d{1,3}(?:[,_' \u00a0\u202f]\d{3}){1,3}|\d{1,12})(?![.,_]?\d)/;
const SCALED = /^(\d{1,6}(?:\.\d{1,3})?) ?([km])\b/i;
const DOLLARS = /^(?:USD ?|US)?\$? ?(\d{1,3}(?:,\d{3}){1,2}|\d{1,9})(\.\d+)?(?: ?(?:USD|\$))?(?: *\(.*)?$/i;

function bare(text: string): string {
  return text
    .replace(/[*`]/g, '')
    .trim()
    .replace(/^[~≈] ?/, '');
}

/** `1200`, `1,200` and `1.2k` are the same. `1.200` could be two things, so it is neither. */
export function readTokens(text: string): number | undefined {
  const [, amount, scale] = SCALED.exec(bare(text)) ?? [];
  if (scale) return Math.round(Number(amount) * (scale.toLowerCase() === 'k' ? 1e3 : 1e6));
  const digits = WHOLE.exec(bare(text))?.[0];
  return digits === undefined ? undefined : Number(digits.replace(/\D/g, ''));
}

export function readDollars(text: string): number | undefined {
  const [, whole, fraction = ''] = DOLLARS.exec(bare(text)) ?? [];
  return whole === undefined || whole.startsWith('0,') ? undefined : Number(whole.replaceAll(',', '') + fraction);
}

/** The engine's own blocks restate what its ledger already counts. */
export function restatesLedger(body: string): boolean {
  return markerKey(body) !== undefined || /<!-- (PLATE-(AUTONOMY-CYCLE|PROCEDURE-RUN)|plate-pr-babysit)\b/.test(body);
}

/** A comment's last usage block. One in a quoted reply is somebody else's, and does not count. */
export function readUsageBlock(body: string): UsageBlock | 'unreadable' | undefined {
  const opening = [...body.matchAll(OPENING)].at(-1);
  if (!opening) return undefined;
  const [block = ''] = body.slice(opening.index + opening[0].length, opening.index + 2000).split(CLOSING);
  const field = (name: string): string =>
    new RegExp(`^[ \\t*\`-]*(?:total[ _])?${name}[ \\t*\`]*:(.*)$`, 'im').exec(block)?.[1] ?? '';
  const tokens = readTokens(field('tokens'));
  if (tokens === undefined) return 'unreadable';
  return { tokens, usd: readDollars(field('cost')), duration: /\d{1,4}(:\d\d){1,2}/.exec(field('duration'))?.[0] };
}
