import { objectsOf, parseJson, type Json } from '../meter/json.js';
import type { Exit } from '../process.js';
import type { Pass, PassResult } from './agent.js';

export interface Choices {
  model: string;
  trustRepository: boolean;
  /** The meter holds a subscription token, not an API key. */
  subscription: boolean;
}

export interface Launch {
  args: string[];
  env: Record<string, string>;
  /** Files to write first, by their paths under HOME. */
  files?: Record<string, string>;
}

export interface Ending {
  message: string;
  session: string;
  /** Whether the CLI said that it finished. */
  finished: boolean;
  /** The CLI's own account of what went wrong. */
  error: string;
}

/** A coding CLI from npm that takes its brief on standard input and prints one JSON event a line. */
export interface Cli {
  title: string;
  package: string;
  version: string;
  /** The script that starts it, where the package's `bin` is not one. */
  launcher?: string;
  model: string;
  providerUrl: string;
  /** Whether Claude's subscription tokens may be used with it. */
  subscription?: true;
  launch(pass: Pass, choices: Choices): Launch;
  /** The earliest events are missing when there were very many. */
  read(events: Json[]): Ending;
}

/** Sent in place of a CLI's own limit of 128,000, since a request that is cut off is charged its whole limit. */
export const OUTPUT_LIMIT = '32000';

const ERROR_CHARACTERS = 1000;
/** The agent can print what it likes, and a session goes into the next command line. */
const SESSION = /^\w[\w-]{0,99}$/;

export function describeExit(title: string, exit: Exit, error = ''): string {
  if (exit.code === null) return `${title} was stopped before it finished.`;
  const cause = error.slice(0, ERROR_CHARACTERS) || exit.output.trim().slice(-ERROR_CHARACTERS);
  return `${title} exited with ${exit.code} before it finished${cause ? `: ${cause}` : '.'}`;
}

function resultOf(cli: Cli, exit: Exit): PassResult {
  const { message, session, finished, error } = cli.read(objectsOf(exit.stdout.split('\n').map(parseJson)));
  const transcript = exit.output;
  // Resuming a conversation that failed would send the request that failed again.
  if (exit.code !== 0 || !finished) {
    return { message: '', session: null, failure: describeExit(cli.title, exit, error), transcript };
  }
  return { message, session: SESSION.test(session) ? session : null, failure: null, transcript };
}

/** An earlier pass may have left links in HOME, so files are written from inside the confinement. */
const WRITE_FILES = `while [ "$1" != -- ]; do
  mkdir -p "\${1%/*}" && rm -f "$1" && printf %s "$2" > "$1" && shift 2 || exit
done
shift && exec "$@"`;

export async function runCli(cli: Cli, script: string, choices: Choices, pass: Pass): Promise<PassResult> {
  const { args, env, files = {} } = cli.launch(pass, choices);
  const writes = Object.entries(files).flatMap(([path, text]) => [`${pass.home}/${path}`, text]);
  const exit = await pass.run({
    // Our own Node, since the one on PATH is the project's choice and may be too old or missing.
    argv: ['sh', '-c', WRITE_FILES, 'sh', ...writes, '--', process.execPath, script, ...args],
    cwd: pass.checkout,
    env: { ...pass.env, HOME: pass.home, ...env },
    input: pass.brief,
    signal: pass.signal,
  });
  return resultOf(cli, exit);
}
