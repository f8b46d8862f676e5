import { marker } from '../markers.js';

export const STATE_BEGIN = marker('state-begin');
export const STATE_END = marker('state-end');

/** Where the engine's block is in the Goals page, markers included. `broken` is anything but one pair in order. */
export function stateBlock(text: string): { start: number; end: number } | 'broken' | undefined {
  const [start, last] = [text.indexOf(STATE_BEGIN), text.indexOf(STATE_END)];
  if (start < 0 && last < 0) return undefined;
  const single = start === text.lastIndexOf(STATE_BEGIN) && last === text.lastIndexOf(STATE_END);
  return single && start >= 0 && last > start ? { start, end: last + STATE_END.length } : 'broken';
}

export function withoutState(text: string): string {
  const block = stateBlock(text);
  return typeof block === 'object' ? text.slice(0, block.start) + text.slice(block.end) : text;
}
