import { connectClone, type World } from '../../app/connect.js';
import { runCycles } from '../../app/cycle.js';
import { go, type Inputs, plan, status } from '../../app/requests.js';
import { parseChoice, parseCount, parseIssueNumber, parseSeconds } from '../../core/config/inputs.js';
import { TOLERANCES } from '../../core/risk/levels.js';
import { planForTerminal } from '../../report/plan.js';
import { statusLines, tickReport } from '../../report/status.js';
import { waitSentence } from '../../report/waits.js';
import { interruption } from '../interruption.js';
import { logLine } from '../log-line.js';

export interface Options {
  json?: boolean;
  dryRun?: boolean;
  risk?: string;
  epic?: string;
  maxCycles?: string;
  sleepSeconds?: string;
  untilDone?: boolean;
}

function print(text: string): void {
  process.stdout.write(`${text}\n`);
}

function printJson(value: unknown): void {
  print(JSON.stringify(value, undefined, 2));
}

/** With `--json`, progress goes to standard error. */
function open({ json, dryRun = false }: Options): Promise<World> {
  const stream = json ? process.stderr : process.stdout;
  return connectClone(process.cwd(), process.env, {
    dryRun,
    say: (sentence) => stream.write(`${logLine(sentence, dryRun)}\n`),
  });
}

function inputsOf({ risk, epic }: Options): Inputs {
  return {
    risk: risk === undefined ? undefined : parseChoice('--risk', risk, TOLERANCES),
    epic: epic === undefined ? undefined : parseIssueNumber('--epic', epic),
  };
}

async function cycles(options: Options, usual: number | undefined): Promise<void> {
  const inputs = inputsOf(options);
  const maxCycles = options.maxCycles === undefined ? usual : parseCount('--max-cycles', options.maxCycles);
  const sleepSeconds =
    options.sleepSeconds === undefined ? undefined : parseSeconds('--sleep-seconds', options.sleepSeconds);
  const world = await open(options);
  const signal = interruption();
  const last = await runCycles(world, inputs, { maxCycles, sleepSeconds, untilDone: options.untilDone, signal });
  for (const wait of last.waits.filter(({ until }) => until !== 'person')) world.say(waitSentence(wait));
  if (last.again) world.say('More work is ready; run again to start it.');
  else if (last.did.length + last.waits.length === 0) world.say('Nothing to do.');
  if (options.json) printJson(tickReport(last));
  if (signal.aborted) process.exitCode = 130;
}

export const commands = {
  async plan(options: Options, issue: string): Promise<void> {
    const number = parseIssueNumber('The issue', issue);
    const view = await plan(await open({ ...options, dryRun: options.dryRun ?? options.json }), number);
    if (options.json) printJson({ findings: view.findings, notes: view.notes, features: view.features });
    else print(planForTerminal(view));
  },

  async go(options: Options, issue: string): Promise<void> {
    const [number, { risk }] = [parseIssueNumber('The issue', issue), inputsOf(options)];
    const ticked = await go(await open(options), number, risk);
    if (options.json) printJson(tickReport(ticked));
  },

  async status(options: Options): Promise<void> {
    const report = await status(await open(options));
    if (options.json) printJson(report);
    else
      print(
        [...statusLines(report), ...report.next.map((sentence) => `The next tick would report: ${sentence}`)]
          .map((line) => logLine(line))
          .join('\n'),
      );
  },

  run: (options: Options): Promise<void> => cycles(options, 1),
  loop: (options: Options): Promise<void> => cycles(options, undefined),
};
