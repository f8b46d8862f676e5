/** A UTC time in the form of `Date.toISOString`, so that times compare as strings. */
export type Instant = string;

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** Also brings GitHub's times, which have no milliseconds, into our form. */
export function after(time: string, milliseconds: number = 0): Instant {
  return new Date(Date.parse(time) + milliseconds).toISOString();
}

export function dayOf(time: Instant): string {
  return time.slice(0, 10);
}
