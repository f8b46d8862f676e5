export const USUAL_PASSES = 3;
/** The most that an agent may ask for, unless the user allows more. */
export const MOST_PASSES = 8;
export const HARD_CAP = 12;

const MARKER = /<!--\s*high-agency:continue(?:\s+max=(\d+))?\s*-->\s*$/i;

/** An agent's request for another pass. `max` counts further passes, not the first. */
export interface Marker {
  max?: number;
}

export function continuationMarker(max: number): string {
  return `<!-- high-agency:continue max=${max} -->`;
}

/** A marker counts only as the very end of a message. */
export function readMarker(message: string): Marker | undefined {
  const found = MARKER.exec(message);
  return found ? { max: found[1] === undefined ? undefined : Math.max(1, Number(found[1])) } : undefined;
}

export function withoutMarker(message: string): string {
  return message.replace(MARKER, '');
}

/** The limit after a marker. The first sets it, up to `most`; later ones only lower it. */
export function limitAfter(limit: number | undefined, { max }: Marker, most: number): number {
  return Math.min(limit ?? most, max ?? limit ?? USUAL_PASSES);
}
