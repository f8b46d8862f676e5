export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

export class Clock {
  /** Milliseconds ahead of real time. */
  offset = 0;

  private stoppedAt?: number;

  now(): number {
    return (this.stoppedAt ?? Date.now()) + this.offset;
  }

  /** From then on only `advance` and `set` move it. */
  stop(): void {
    this.stoppedAt = Date.now();
  }

  advance(milliseconds: number): void {
    this.offset += milliseconds;
  }

  set(time: Date | string | number): void {
    this.advance(new Date(time).getTime() - this.now());
  }
}

/** GitHub keeps whole seconds, so things done in one second tie. */
export const seconds = (time: number) => Math.floor(time / 1000);

export const timestamp = (time: number) => `${new Date(time).toISOString().slice(0, 19)}Z`;

export const optionalTimestamp = (time: number | undefined) => (time === undefined ? null : timestamp(time));
