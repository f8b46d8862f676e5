import { realpathSync } from 'node:fs';
import { Failure } from '../../core/failure.js';
import { runProcess, type Command, type Exit, type Run } from '../process.js';
import { findProgram, textOf, variablesMatching, type Machine } from './machine.js';
import { ISOLATION } from './sandbox.js';

/** The machine that bubblewrap is wanted on. */
export interface System {
  machine: Machine;
  platform: NodeJS.Platform;
  root: boolean;
  /** Ubuntu, since 23.10, gives working user namespaces only to programs whose AppArmor profile asks for them. */
  appArmorRestricts: boolean;
  run: Run;
}

const OPT_OUT = 'To run agents and tests unconfined instead, set `engine.confine: false` in `.plate`.';
const TIME_LIMIT_MS = 300_000;

export const thisSystem = (machine: Machine = process.env): System => ({
  machine,
  platform: process.platform,
  root: process.getuid?.() === 0,
  appArmorRestricts: textOf('/proc/sys/kernel/apparmor_restrict_unprivileged_userns').trim() === '1',
  run: runProcess,
});

const unavailable = (message: string, fix: string): Failure => new Failure('unavailable', message, `${fix} ${OPT_OUT}`);

const lastLine = ({ output }: Exit): string => output.trim().split('\n').at(-1) ?? '';

const appArmorProfile = (bwrap: string): string =>
  `abi <abi/4.0>, profile plate-bwrap ${realpathSync(bwrap)} flags=(unconfined) { userns, }`;

function execute({ run, machine }: System, argv: Command['argv'], input?: string): Promise<Exit> {
  const env = variablesMatching(/^(PATH|https?_proxy|no_proxy)$/, machine);
  return run({ argv, cwd: '/', env, input, signal: AbortSignal.timeout(TIME_LIMIT_MS) });
}

const probe = (system: System, bwrap: string): Promise<Exit> =>
  execute(system, [bwrap, '--ro-bind', '/', '/', ...ISOLATION, '/bin/sh', '-c', ':']);

/** The path of a bubblewrap that has just made a sandbox, or a `Failure` that names the fix. Changes nothing. */
export async function requireBubblewrap(system: System = thisSystem()): Promise<string> {
  if (system.platform !== 'linux') {
    throw unavailable(`Confinement needs Linux, and this is ${system.platform}.`, 'Use a Linux machine or WSL 2.');
  }
  const bwrap = findProgram('bwrap', system.machine);
  if (!bwrap) {
    throw unavailable(
      'Confinement needs bubblewrap, and `bwrap` is not on PATH.',
      'Install it, for example with `sudo apt-get install bubblewrap`.',
    );
  }
  const exit = await probe(system, bwrap);
  if (exit.code === 0) return bwrap;
  throw unavailable(
    `Bubblewrap cannot make a sandbox here: "${lastLine(exit)}".`,
    system.appArmorRestricts
      ? `Let it past AppArmor with \`echo '${appArmorProfile(bwrap)}' | sudo apparmor_parser --replace\`.`
      : 'Allow user namespaces on this machine, or run outside the container that forbids them.',
  );
}

/** For the action: installs bubblewrap and lets it past AppArmor, each only if needed. Never asks for a password. */
export async function installConfinement(system: System = thisSystem()): Promise<void> {
  const has = (name: string): boolean => findProgram(name, system.machine) !== undefined;
  const asRoot = (argv: Command['argv'], input?: string): Promise<Exit> =>
    execute(system, system.root ? argv : ['sudo', '--non-interactive', ...argv], input);
  const mayAdminister = system.platform === 'linux' && (system.root || has('sudo'));

  if (mayAdminister && !has('bwrap') && has('apt-get')) {
    const apt = ['env', 'DEBIAN_FRONTEND=noninteractive', 'apt-get', '-q', '-o', 'DPkg::Lock::Timeout=120'] as const;
    const install = (): Promise<Exit> => asRoot([...apt, 'install', '-y', '--no-install-recommends', 'bubblewrap']);
    let exit = await install();
    // Updating the package lists takes longer than the install, and a runner's are usually fresh enough.
    if (exit.code !== 0) exit = await asRoot([...apt, 'update']).then(install);
    if (exit.code !== 0) {
      throw unavailable(`Installing bubblewrap failed: "${lastLine(exit)}".`, 'Install it on the runner beforehand.');
    }
  }
  const bwrap = findProgram('bwrap', system.machine);
  if (mayAdminister && bwrap && system.appArmorRestricts && (await probe(system, bwrap)).code !== 0) {
    // For this one program, until the next boot. The machine-wide restriction stays on.
    await asRoot(['env', 'apparmor_parser', '--replace'], appArmorProfile(bwrap));
  }
  await requireBubblewrap(system);
}
