export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

export class Clock {
  /** Milliseconds ahead of real time. */
  offset = 0;

  now(): number {
    return Date.now() + this.offset;
  }

  advance(milliseconds: number): void {
    this.offset += milliseconds;
  }

  /** Time goes on from there. */
  set(time: Date | string | number): void {
    this.offset = new Date(time).getTime() - Date.now();
  }
}

/** GitHub keeps whole seconds, so things done in one second tie. */
export const seconds = (time: number) => Math.floor(time / 1000);

export const timestamp = (time: number) => `${new Date(time).toISOString().slice(0, 19)}Z`;

export const optionalTimestamp = (time: number | undefined) => (time === undefined ? null : timestamp(time));
