import type { World } from '../../app/connect.js';
import { oneLine } from '../../core/text.js';
import { interruption } from '../interruption.js';
import { logLine } from '../log-line.js';
import { EXIT, type ExitCode } from './exit.js';
import { Progress } from './progress.js';

export interface Options {
  json?: boolean;
  dryRun?: boolean;
  repo?: string;
  exitStatus?: boolean;
}

/** One command's terminal or pipes. With `--json`, standard output gets one object and the rest goes to standard error. */
export class Session {
  private readonly progress = new Progress(process.stderr, process.env);
  private stopping?: AbortController;
  private stoppedWith?: ExitCode;

  constructor(private readonly options: Options) {}

  /** Aborts on Ctrl-C, or when nobody reads the output any more. Until a command takes it, Ctrl-C ends the process. */
  get signal(): AbortSignal {
    if (this.stopping) return this.stopping.signal;
    const stopping = (this.stopping = new AbortController());
    const stop = (code: ExitCode): void => {
      this.stoppedWith ??= code;
      stopping.abort();
    };
    interruption().addEventListener('abort', () => {
      stop(EXIT.interrupted);
      this.write(process.stderr, 'plate: saving the work and settling its holds. Press Ctrl-C again to leave at once.');
    });
    process.stdout.once('error', () => {
      stop(EXIT.closedPipe);
    });
    return stopping.signal;
  }

  async open(dryRun: boolean = this.options.dryRun ?? false): Promise<World> {
    this.doing('Reading GitHub');
    const { connectClone } = await import('../../app/connect.js');
    const say = (sentence: string): void => {
      this.write(this.options.json ? process.stderr : process.stdout, logLine(sentence, dryRun));
    };
    return connectClone(process.cwd(), process.env, { dryRun, say, repo: this.options.repo });
  }

  readonly doing = (phrase: string): void => {
    this.progress.show(oneLine(phrase));
  };

  print(text: string): void {
    this.progress.stop();
    this.write(process.stdout, text);
  }

  /** The data with `--json`; otherwise the text, or a bullet for each sentence. */
  report(data: object, text: string | readonly string[]): void {
    if (this.options.json) this.print(JSON.stringify(data, undefined, 2));
    else if (text.length > 0)
      this.print(typeof text === 'string' ? text : text.map((line) => logLine(line)).join('\n'));
  }

  exit(code: ExitCode): void {
    process.exitCode = code;
  }

  end(): void {
    this.progress.stop();
    if (this.stoppedWith) this.exit(this.stoppedWith);
  }

  private write(stream: NodeJS.WriteStream, text: string): void {
    this.progress.clear();
    stream.write(`${text}\n`);
  }
}
