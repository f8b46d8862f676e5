import { Failure } from '../core/failure.js';
import { total } from '../core/ledger/ledger.js';
import { oneLine } from '../core/text.js';
import type { Result } from '../core/work/result.js';
import type { Agent } from './agents/index.js';
import { Fault } from './kit.js';
import type { Meter } from './meter/meter.js';
import type { Exit } from './process.js';
import { homeOf, type Workshop } from './workshop.js';

/** The shell's codes for a program that is missing or cannot be run. */
const NOT_RUN = [126, 127];
const NOT_FOUND = /No such file|Cannot find module/;

/** Whether a command got no further than looking for its program, or for the script that it gives an interpreter. */
function neverRan(command: string, { code, output }: Exit): boolean {
  const paths: string[] = command.match(/(?<![^\s'"=])\/[^\s'";|&]+/g) ?? [];
  const lacks = (line: string): boolean =>
    NOT_FOUND.test(line) && line.split(/[\s'":]+/).some((word) => paths.includes(word));
  return NOT_RUN.includes(code ?? 0) || output.split('\n').some(lacks);
}

export interface Assignment {
  /** What the agent is told in `PLATE_WORK` and `PLATE_ISSUE`. */
  kind: string;
  issue: number | null;
}

/** One agent at work on one item, behind one meter. */
export class Session {
  passes = 0;
  private neverStarted = false;
  private conversation: string | null = null;

  constructor(
    private readonly shop: Workshop,
    private readonly agent: Agent,
    private readonly meter: Meter,
    private readonly assignment: Assignment,
  ) {}

  /** Whether the next pass goes on from the last one's conversation, and so needs no whole brief. */
  get remembers(): boolean {
    return this.conversation !== null;
  }

  /** Runs the agent once and gives its final message. A pass that does not finish throws, with the cause. */
  async pass(checkout: string, brief: string): Promise<string> {
    const { shop, agent, meter } = this;
    // Some tools exit as if all were well when their model has refused them.
    this.checkMeter();
    const { pass_minutes: minutes } = shop.engine;
    const title = `${agent.name}, pass ${++this.passes}`;
    const run = shop.runnerIn(checkout, { title, minutes, ports: [meter.port], readable: agent.folders });
    let exit: Exit | undefined;
    const { message, session, failure } = await agent.pass({
      run: async (command) => (exit = await run(command)),
      checkout,
      home: homeOf(checkout),
      env: { PLATE_PASS: String(this.passes) },
      brief,
      work: this.assignment.kind,
      issue: this.assignment.issue,
      meter,
      resume: this.conversation,
      signal: shop.signal,
    });
    this.conversation = session;
    if (!failure) return message;
    this.checkMeter();
    throw this.whyUnfinished(failure, exit);
  }

  /** Runs the agent once on other work, in a conversation of its own. It shares the meter, and counts as no pass. */
  aside(checkout: string, brief: string, assignment: Assignment): Promise<string> {
    return new Session(this.shop, this.agent, this.meter, assignment).pass(checkout, brief);
  }

  private checkMeter(): void {
    const stop = this.meter.stopped();
    if (stop)
      throw stop.kind === 'exhausted' ? new Failure('unavailable', stop.message) : new Fault(stop.message, stop.fix);
  }

  private whyUnfinished(failure: string, exit: Exit | undefined): Failure {
    if (!exit || exit.code === null)
      return new Failure('unavailable', 'the agent was killed, or hung past `engine.pass_minutes`');
    const { agent } = this.shop.engine;
    const command = typeof agent === 'object' && agent.command;
    this.neverStarted = this.passes === 1 && (command ? neverRan(command, exit) : this.meter.usage().requests === 0);
    if (!this.neverStarted) return new Failure('unavailable', failure);
    return new Fault(
      failure,
      command
        ? 'Correct `engine.agent` in `.plate`. A program or script outside the checkout and PATH must be in `engine.readable`.'
        : 'Check `engine.agent_version` and `engine.model` in `.plate`.',
    );
  }

  /** Closes the meter. A command that never used it may have reached a model some other way, and is charged its hold. */
  async close(): Promise<Pick<Result, 'usage' | 'passes' | 'unpriced' | 'ranOut' | 'needs'>> {
    const { passes } = this;
    const stop = this.meter.stopped();
    // One that the meter turned away did use it, and one that never started has spent nothing.
    const ran = passes > 0 && !this.neverStarted && !stop;
    const { requests, unpriced, ...spent } = await this.meter.close();
    const unmetered = this.agent.name === 'command' && ran && requests === 0;
    return {
      usage: unmetered ? null : total([spent]),
      passes,
      ...(stop?.kind === 'exhausted' && { ranOut: true }),
      ...(stop?.kind === 'too-small' && { needs: stop.needs }),
      ...(unpriced[0] && { unpriced: oneLine(unpriced[0], 100) }),
    };
  }
}
