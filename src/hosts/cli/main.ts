import { Command, CommanderError } from 'commander';
import { explain, Failure } from '../../core/failure.js';
import type { Options } from './commands.js';
import type { PassOptions } from './passes.js';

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
const MAX_PASSES = [
  '--max-passes <n>',
  'the most further passes that the agent may ask for, up to 12 (default: 8)',
] as const;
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

program
  .command('iterate')
  .description('have an agent work on this working tree in bounded passes; it needs no GitHub')
  .requiredOption('--goal <text>', 'what to achieve')
  .option('--until <command>', 'succeeds once the goal is met (default: engine.test)')
  .option('--agent <agent>', 'claude, codex, gemini, copilot or a command (default: engine.agent)')
  .option('--model <name>', "in place of the agent's default")
  .option('--setup <command>', 'prepares a fresh checkout (default: engine.setup)')
  .option(...MAX_PASSES)
  .option('--max-tokens <n>', 'the most that it may spend (default: engine.hold_tokens, or 300000)')
  .option('--no-confine', 'run the agent and the commands as plain processes')
  .option(...JSON_FLAG)
  .action(async (options: PassOptions) => (await import('./passes.js')).iterateCommand(options));

program
  .command('hook')
  .description('answer the hooks of your own Codex or Claude Code')
  .command('stop')
  .description('read a Stop event on standard input, and grant another pass if it was earned')
  .option(...MAX_PASSES)
  .action(async (options: PassOptions) => (await import('./passes.js')).stopHook(options));

try {
  await program.parseAsync();
} catch (error) {
  // Commander has already printed its own message.
  if (!(error instanceof CommanderError)) process.stderr.write(`plate: ${explain(error)}\n`);
  if (error instanceof CommanderError) process.exitCode = error.exitCode && 2;
  else process.exitCode = error instanceof Failure && error.kind === 'input' ? 2 : 1;
}
