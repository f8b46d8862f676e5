import type { Token } from 'marked';
import { listItems, section } from './markdown.js';
import { references } from './references.js';
import { isFilled } from './wording.js';

export type Position = 'skeleton' | 'extension' | 'deepening';

export interface PlanItem {
  /** Its place in the list, from 1. */
  ordinal: number;
  issue?: number;
  /** Verified, which need not mean merged. */
  ticked: boolean;
  position?: Position;
  claims: string[];
}

const QUOTED = /"([^"]*)"|[“„]([^“”„]*)[”“]/g;
const TEMPLATE_BLANK = /\[(?:scenario names?|primary story|further story|story already started|what it [^[\]]*)\]/gi;

export function positionIn(text: string): Position | undefined {
  return /\b(?:skeleton|extension|deepening)\b/i.exec(text)?.[0].toLowerCase() as Position | undefined;
}

/** The number stands before the position or after the claims. One in the summary between them is the last resort. */
function issueIn(unquoted: string, home?: string): number | undefined {
  const [summary = '', ...afterClaims] = unquoted.split(/\(claims?\b[^()]*\)/i);
  const leading = /^[^\p{L}\p{N}#]*(?:trace )?#\d+/iu.exec(summary)?.[0] ?? '';
  return [leading, afterClaims.join(' '), summary].flatMap((part) => references(part, home))[0];
}

/** A Feature's Trace Plan, without the items that are still as the template has them. */
export function readTracePlan(body: readonly Token[], home?: string): PlanItem[] {
  const all = listItems(section(body, /^trace plan$/i));
  // Bullets beside a numbered plan are remarks.
  const items = all.some(({ ordered }) => ordered) ? all.filter(({ ordered }) => ordered) : all;
  return items.flatMap(({ text, ticked }, index) => {
    const written = text.replace(TEMPLATE_BLANK, '');
    if (!isFilled(written.replace(/skeleton|extension|deepening|claims?/gi, ''))) return [];
    const unquoted = written.replace(QUOTED, '');
    const claims = [...(/\bclaims? ?:(.*)/i.exec(written)?.[1] ?? '').matchAll(QUOTED)];
    return {
      ordinal: index + 1,
      issue: issueIn(unquoted, home),
      ticked,
      position: positionIn(unquoted),
      claims: claims.map(([, straight, curly]) => straight ?? curly ?? '').filter(Boolean),
    };
  });
}
