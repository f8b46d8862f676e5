import { hasApprovedEpic, runCycles } from '../../app/cycle.js';
import { parseCount, parseSeconds } from '../../core/config/inputs.js';
import { cycleReport, needsPerson } from '../../report/cycle.js';
import { waitSentence } from '../../report/waits.js';
import { type InputOptions, inputsOf } from './commands.js';
import { EXIT } from './exit.js';
import type { Session } from './session.js';

interface CycleOptions extends InputOptions {
  maxCycles?: string;
  usualCycles?: string;
  maxSteps?: string;
  sleepSeconds?: string;
  untilDone?: boolean;
  loop?: boolean;
}

function countOf(name: string, text: string | undefined): number | undefined {
  return text === undefined ? undefined : parseCount(name, text);
}

export async function loop(session: Session, options: CycleOptions): Promise<void> {
  const { sleepSeconds, untilDone } = options;
  const inputs = inputsOf(options);
  const pace = {
    maxCycles: countOf('--max-cycles', options.maxCycles),
    usualCycles: untilDone ? undefined : countOf('--usual-cycles', options.usualCycles),
    maxSteps: countOf('--max-steps', options.maxSteps),
    sleepSeconds: sleepSeconds === undefined ? undefined : parseSeconds('--sleep-seconds', sleepSeconds),
  };
  const world = await session.open();
  const last = await runCycles(world, inputs, { ...pace, untilDone, signal: session.signal, doing: session.doing });
  for (const wait of last.waits.filter(({ until }) => until !== 'person')) world.say(waitSentence(wait));
  if (last.again) world.say('More work is ready; run again to start it.');
  else if (last.did.length + last.waits.length === 0) world.say('Nothing to do.');
  session.report(cycleReport(last), []);
  if (!options.exitStatus) return;
  if (needsPerson(last)) session.exit(EXIT.person);
  else if (last.again || last.waits.length > 0 || hasApprovedEpic(last.snapshot)) session.exit(EXIT.unfinished);
}

export function run(session: Session, options: CycleOptions): Promise<void> {
  return loop(session, options.loop || options.untilDone ? options : { maxCycles: '1', ...options });
}
