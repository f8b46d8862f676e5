import { Failure } from '../../core/failure.js';

const MODES = ['--status', '--run', '--loop'];
/** PLATE's `--loop` ends by itself, and people's scripts count on that. */
const PLATE_CYCLES = '3';

/** Turns PLATE's `autonomy --status`, `--run` and `--loop` into our subcommands. With none of them it is the status. */
export function respell(args: readonly string[]): string[] {
  const [first, ...rest] = args;
  if (first !== 'autonomy') return [...args];
  const absent = rest.find((word) => /^--(simulate|scope)(=|$)/.test(word));
  if (absent) throw new Failure('input', `PLATE's ${absent} is not here.`, 'Use `plate autonomy run --dry-run`.');
  if (rest[0] && !rest[0].startsWith('-')) return [...args];
  const [status, run, loop] = MODES.map((mode) => rest.includes(mode));
  const others = rest.filter((word) => !MODES.includes(word));
  if (status && (run || loop)) throw new Failure('input', '--status does not go with --run or --loop.', 'Give one.');
  if (loop) return [first, 'loop', '--usual-cycles', PLATE_CYCLES, ...others];
  if (!status && !run && rest.some((word) => word === '--help' || word === '-h')) return [...args];
  return [first, run ? 'run' : 'status', ...others];
}
