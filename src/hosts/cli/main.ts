import { Command, CommanderError } from 'commander';
import { explain, Failure } from '../../core/failure.js';
import type { Options } from './commands.js';

type Name = 'plan' | 'go' | 'status' | 'run' | 'loop';

/** The engine loads only once the arguments are known to be good. */
function does(name: Name): (this: Command) => Promise<void> {
  return async function (this: Command): Promise<void> {
    const { commands } = await import('./commands.js');
    await commands[name](this.opts<Options>(), this.args[0] ?? '');
  };
}

const JSON_FLAG = ['--json', 'print one JSON object'] as const;
const DRY_RUN = ['--dry-run', 'say what would happen, and write nothing'] as const;
const ISSUE = ['<issue>', "the Epic's number"] as const;

const program = new Command('plate')
  .description('Turns an approved Epic into tested, stacked, merged pull requests.')
  .addHelpText(
    'after',
    '\nRun it in a clone, with GITHUB_TOKEN set:\n  plate plan 7 && plate go 7 && plate autonomy loop --until-done',
  )
  .exitOverride();

program
  .command('plan')
  .description("print an Epic's plan, and post it on the Epic")
  .argument(...ISSUE)
  .option('--json', 'print one JSON object, and write nothing')
  .option(...DRY_RUN)
  .action(does('plan'));

program
  .command('go')
  .description("approve an Epic's plan")
  .argument(...ISSUE)
  .option('--risk <tolerance>', 'a tolerance that stays with this Epic: off, low, medium or high')
  .option(...JSON_FLAG)
  .option(...DRY_RUN)
  .action(does('go'));

const autonomy = program.command('autonomy').description('see or drive the engine');

function driver(name: Name, description: string): Command {
  return autonomy
    .command(name)
    .description(description)
    .option('--risk <tolerance>', 'replace the tolerance for this run and the work it admits: off, low, medium or high')
    .option('--epic <issue>', 'plan this Epic; with --risk, that tolerance stays with it')
    .option(...JSON_FLAG)
    .option(...DRY_RUN)
    .action(does(name));
}

autonomy
  .command('status')
  .description('show the budget, the Epics and what waits')
  .option(...JSON_FLAG)
  .option(...DRY_RUN)
  .action(does('status'));
driver('run', 'run one cycle: tick, do the admitted work, tick again')
  .option('--max-cycles <n>', 'run this many cycles instead')
  .option('--sleep-seconds <seconds>', 'the pause between them when nothing is ready');
driver('loop', 'run cycle after cycle')
  .option('--max-cycles <n>', 'stop after this many cycles')
  .option('--sleep-seconds <seconds>', 'the pause when nothing is ready')
  .option('--until-done', 'stop when no approved Epic is open');

try {
  await program.parseAsync();
} catch (error) {
  // Commander has already printed its own message.
  if (!(error instanceof CommanderError)) process.stderr.write(`plate: ${explain(error)}\n`);
  if (error instanceof CommanderError) process.exitCode = error.exitCode && 2;
  else process.exitCode = error instanceof Failure && error.kind === 'input' ? 2 : 1;
}
