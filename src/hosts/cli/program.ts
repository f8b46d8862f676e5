import { Command, Option } from 'commander';
import { VERSION } from '../version.js';
import { command, DRY_RUN, examples, localCommand, REPO } from './command.js';
import { EXIT_HELP } from './exit.js';

const FIRST_STEPS = ['plate new "Let shoppers keep a wish list"', 'plate go 7', 'plate autonomy loop --until-done'];
const PLATE_SPELLINGS = ['plate autonomy --status', 'plate autonomy --run', 'plate autonomy --loop --max-cycles 5'];
const MAX_PASSES = [
  '--max-passes <n>',
  'the most further passes that the agent may ask for, up to 12 (default: 8)',
] as const;

export const program = new Command('plate')
  .description('Turns an approved Epic into tested, stacked, merged pull requests.')
  .version(VERSION)
  .addHelpText(
    'after',
    `\nRun it in a clone, logged in to gh or with GITHUB_TOKEN set.\n${examples(FIRST_STEPS)}\n\n${EXIT_HELP}`,
  )
  .exitOverride();

command(
  program,
  'init',
  'set this repository up, keeping what it has',
  ['plate init', 'plate init --agent codex --risk low --test "make check" --dry-run'],
  async () => (await import('./init.js')).initCommand,
)
  .option('--agent <agent>', 'claude, codex, gemini, copilot or a command (default: claude)')
  .option('--risk <tolerance>', 'off, low, medium or high (default: what the repository has, or medium)')
  .option('--test <command>', 'runs the tests (default: detected)')
  .option('--setup <command>', 'prepares a fresh checkout (default: detected)')
  .option(...DRY_RUN);

command(
  program,
  'doctor',
  "find what would stall a night's work; exit 3 if anything would",
  ['plate doctor', 'plate doctor --json --ignore reviews-required'],
  async () => (await import('./doctor.js')).doctorCommand,
).option('--ignore <kind...>', 'leave out findings of these kinds');

command(
  program,
  'new <idea...>',
  'have the agent draft an Epic from an idea, and print its plan',
  ['plate new "Let shoppers keep a wish list"'],
  async () => (await import('./new.js')).newCommand,
).option(...DRY_RUN);

command(
  program,
  'plan <issue>',
  "print an Epic's plan and post it; with --json, write nothing",
  ['plate plan 7', 'plate plan 7 --json --exit-status'],
  async () => (await import('./commands.js')).planCommand,
)
  .option(...DRY_RUN)
  .option('--exit-status', 'exit 3 if the plan has findings');

command(
  program,
  'go <issue>',
  "approve an Epic's plan",
  ['plate go 7', 'plate go 7 --risk low'],
  async () => (await import('./commands.js')).goCommand,
)
  .option('--risk <tolerance>', 'a tolerance that stays with this Epic: off, low, medium or high')
  .option(...DRY_RUN);

const autonomy = program
  .command('autonomy')
  .description('see or drive the engine')
  .addHelpText('after', examples(['plate autonomy status', 'plate autonomy run --loop', ...PLATE_SPELLINGS]));

command(
  autonomy,
  'status',
  'show the budget, the Epics and what waits',
  ['plate autonomy status', 'plate autonomy status --json'],
  async () => (await import('./commands.js')).statusCommand,
)
  .option(...DRY_RUN)
  .option('--exit-status', 'exit 3 if something needs a person');

function driver(name: 'run' | 'loop', description: string, lines: string[]): Command {
  return command(autonomy, name, description, lines, async () => (await import('./cycles.js'))[name])
    .option('--risk <tolerance>', 'replace the tolerance for this run and the work it admits: off, low, medium or high')
    .option('--epic <issue>', 'plan this Epic; with --risk, that tolerance stays with it')
    .option('--max-cycles <n>', 'stop after this many cycles')
    .option('--max-steps <n>', 'the most things that one cycle does')
    .option('--sleep-seconds <seconds>', 'the pause between cycles when nothing is ready')
    .option('--until-done', 'run cycles until no approved Epic is open')
    .option(...DRY_RUN)
    .option('--exit-status', 'exit 3 if something needs a person, or else 4 if work remains');
}

driver('run', 'run one cycle: tick, do the admitted work, tick again', [
  'plate autonomy run --dry-run',
  'plate autonomy run --exit-status',
]).option('--loop', 'the same as `autonomy loop`');
driver('loop', 'run cycle after cycle', [
  'plate autonomy loop --until-done',
  'plate autonomy loop --max-cycles 3 --sleep-seconds 60',
]).addOption(new Option('--usual-cycles <n>').hideHelp());

const procedures = program
  .command('procedures')
  .description('see or run the scheduled procedures')
  .addHelpText('after', examples(['plate procedures list', 'plate procedures run cost-rollup']));
command(
  procedures,
  'list',
  'list them, with their last and next runs',
  ['plate procedures list --json'],
  async () => (await import('./procedures.js')).listCommand,
);
command(
  procedures,
  'run <id>',
  'run one now, within the tolerance and the budget',
  ['plate procedures run cost-rollup --dry-run'],
  async () => (await import('./procedures.js')).runCommand,
)
  .option('--risk <tolerance>', 'replace the tolerance for this run: off, low, medium or high')
  .option(...DRY_RUN);

localCommand(
  program,
  'iterate',
  'have an agent work on this working tree in bounded passes; it needs no GitHub',
  ['plate iterate --goal "Make the tests pass" --until "npm test"'],
  async () => (await import('./passes.js')).iterateCommand,
)
  .requiredOption('--goal <text>', 'what to achieve')
  .option('--until <command>', 'succeeds once the goal is met (default: engine.test)')
  .option('--agent <agent>', 'claude, codex, gemini, copilot or a command (default: engine.agent)')
  .option('--model <name>', "in place of the agent's default")
  .option('--setup <command>', 'prepares a fresh checkout (default: engine.setup)')
  .option(...MAX_PASSES)
  .option('--max-tokens <n>', 'the most that it may spend (default: engine.hold_tokens, or 300000)')
  .option('--no-confine', 'run the agent and the commands as plain processes')
  .option('--json', 'print one JSON object');

command(
  program,
  'health',
  "check the repository's labels, protection and settings, and show the autonomy status",
  ['plate health', 'plate health --json --exit-status'],
  async () => (await import('./reports.js')).healthCommand,
).option('--exit-status', 'exit 3 if anything is amiss');

command(
  program,
  'next',
  'say what most needs doing, and who is to do it',
  ['plate next', 'plate next --json'],
  async () => (await import('./reports.js')).nextCommand,
);

command(
  program,
  'costs',
  'show what has been spent, by Epic and procedure',
  ['plate costs', 'plate costs --epic-label "Epic: checkout" --json'],
  async () => (await import('./reports.js')).costsCommand,
).option('--epic-label <label>', 'only the Epic with this label');

program
  .command('mcp')
  .description("serve the engine's tools to your own agent, over standard input and output")
  .option(...REPO)
  .addHelpText('after', examples(['claude mcp add plate -- plate mcp', 'plate mcp --repo acme/shop']))
  .action(async ({ repo }: { repo?: string }) => {
    (await import('../mcp/server.js')).serve(repo);
  });

const HOOK = ['plate hook stop --max-passes 3 < event.json'];
const hook = program
  .command('hook')
  .description('answer the hooks of your own Codex or Claude Code')
  .addHelpText('after', examples(HOOK));
localCommand(
  hook,
  'stop',
  'read a Stop event on standard input, and grant another pass if it was earned',
  HOOK,
  async () => (await import('./passes.js')).stopHook,
).option(...MAX_PASSES);
