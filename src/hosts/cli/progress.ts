import { SECOND } from '../../core/time.js';

const FRAMES = ['|', '/', '-', '\\'];
const ERASE = '\r\u001b[K';

/** One line at the foot of a terminal, which says what is going on and for how long. Anywhere else it writes nothing. */
export class Progress {
  private phrase = '';
  private since = 0;
  private frame = 0;
  private shown = false;
  private timer?: NodeJS.Timeout;

  constructor(
    private readonly stream: NodeJS.WriteStream,
    private readonly env: NodeJS.ProcessEnv,
  ) {}

  show(phrase: string): void {
    if (!this.stream.isTTY || this.env.TERM === 'dumb' || this.env.CI) return;
    if (phrase !== this.phrase) [this.phrase, this.since] = [phrase, Date.now()];
    this.timer ??= setInterval(() => {
      this.draw();
    }, SECOND / 8).unref();
  }

  /** Call before anything else is written. The line comes back by itself. */
  clear(): void {
    if (this.shown) this.stream.write(ERASE);
    this.shown = false;
  }

  stop(): void {
    clearInterval(this.timer);
    this.timer = undefined;
    this.clear();
  }

  private draw(): void {
    const seconds = Math.floor((Date.now() - this.since) / SECOND);
    const clock = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}`;
    // A line that wraps cannot be erased.
    const line = `${FRAMES[this.frame++ % FRAMES.length] ?? ''} ${clock} ${this.phrase}`.slice(
      0,
      (this.stream.columns || 80) - 1,
    );
    this.stream.write(ERASE + (this.env.NO_COLOR ? line : `\u001b[36m${line}\u001b[39m`));
    this.shown = true;
  }
}
