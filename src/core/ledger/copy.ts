import { inDoubt, ledgerBlock } from './format.js';
import { LEDGER_REF } from '../places.js';
import type { Item } from './item.js';
import type { Ledger } from './ledger.js';

const isSetAside = ({ parked, blocked, task }: Item): boolean => (parked ?? blocked ?? task) !== undefined;

/** Keeps spend, holds, approvals, handled commands and procedures' slots, then the items that fit. */
function abridged(ledger: Ledger, bytes: number): Ledger {
  const doubt = `${LEDGER_REF} was lost, and its copy in the Discussion had no room for every item`;
  const core = inDoubt({ ...ledger, items: {}, history: undefined, pulls: undefined, refusals: {} }, doubt);
  let left = bytes - Buffer.byteLength(ledgerBlock(core));
  // What a person has yet to decide comes first. Six bytes is the most that the block's escapes make of a mark.
  const items = Object.entries(ledger.items)
    .sort(([, a], [, b]) => Number(isSetAside(b)) - Number(isSetAside(a)))
    .filter((entry) => (left -= Buffer.byteLength(JSON.stringify(entry).replace(/[<`]/g, '......'))) >= 0);
  return { ...core, items: Object.fromEntries(items) };
}

/**
 * The Discussion's copy, in at most `bytes`. One that is abridged leaves some room, and is in doubt, so that restoring it
 * starts nothing until a writer has seen why.
 */
export function copyOf(ledger: Ledger, bytes: number): { block?: string; whole: boolean } {
  const whole = ledgerBlock(ledger);
  if (Buffer.byteLength(whole) <= bytes) return { block: whole, whole: true };
  const block = ledgerBlock(abridged(ledger, bytes / 2));
  return { block: Buffer.byteLength(block) <= bytes ? block : undefined, whole: false };
}
