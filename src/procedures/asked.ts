import { type Gap, isGapKey, isPageFault } from '../core/goals/gaps.js';
import { nameKey } from '../core/spec/wording.js';
import { readQuestions } from '../github/questions.js';
import type { Inspection } from './inspection.js';
import type { Context } from './tool.js';

export const MOST_QUESTIONS = 5;

export interface Asking {
  /** The gaps that have an open Question, then the new ones that fit. */
  gaps: Gap[];
  /** How many more Questions may be opened. */
  room: number;
  /** Of every gap that has had a Question or a stub, open or closed. */
  asked: Set<string>;
  /** Of open Questions about faults that the page no longer has. */
  cleared: string[];
}

function titleKey(title: string): string {
  return nameKey(title.replace(/^\s*\[question\]:?/i, '')).replace(/\?$/, '');
}

/** Drops the gaps that a writer has already opened a Question for, in the same words. */
export async function unasked({ github, isOurs }: Inspection, gaps: readonly Gap[]): Promise<Gap[]> {
  const left = new Map(gaps.map((gap) => [titleKey(gap.question), gap]));
  if (left.size === 0) return [];
  for (const { title, author } of (await readQuestions(github, 'titles')).questions)
    if (left.has(titleKey(title)) && (await isOurs(author))) left.delete(titleKey(title));
  return [...left.values()];
}

/** Which of the page's gaps to ask about, so that at most `most` Questions are open. `wanted` picks those that may be new. */
export async function toAsk(
  context: Context,
  present: readonly Gap[],
  wanted: (gap: Gap) => boolean,
  most: number,
): Promise<Asking> {
  const filed = (await context.filed()).filter(({ key }) => isGapKey(key));
  const asked = new Set([...filed.map(({ key }) => key), ...(context.snapshot.ledger.stubs ?? [])]);
  const open = filed.filter((one) => one.open).map(({ key }) => key);
  const cleared = open.filter((key) => isPageFault(key) && !present.some((gap) => gap.key === key));
  const room = Math.max(0, most - open.length + cleared.length);
  const candidates = room > 0 ? present.filter((gap) => wanted(gap) && !asked.has(gap.key)) : [];
  const fresh = (await unasked(context, candidates)).slice(0, room);
  const known = present.filter((gap) => wanted(gap) && open.includes(gap.key));
  return { gaps: [...known, ...fresh], room: room - fresh.length, asked, cleared };
}
