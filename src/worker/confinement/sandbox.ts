import { tmpdir } from 'node:os';
import type { Command } from '../process.js';
import { mountArguments, type View } from './files/view.js';
import { DOORS, relayed } from './relay.js';

/** No `--new-session`: `runProcess` has already left the terminal, and its kill must reach the sandbox's first process. */
export const ISOLATION: readonly string[] = [
  ...['--unshare-all', '--unshare-user', '--cap-drop', 'ALL', '--die-with-parent', '--as-pid-1'],
  ...['--proc', '/proc', '--dev', '/dev'],
  // Bubblewrap leaves /proc/sys writable, and root needs no capability to set kernel.core_pattern there.
  ...(process.getuid?.() === 0 ? ['--ro-bind', '/proc/sys', '/proc/sys'] : []),
];

/**
 * A shell is process 1. It reaps orphans, which Node would not; and bubblewrap then exits only once the kernel has
 * ended every process inside, so nothing is still writing when the engine reads the checkout.
 */
const INIT = ['/bin/sh', '-c', '"$@"; exit $?', 'plate-init'];

export interface Sandbox {
  bwrap: string;
  view: View;
  /** Our own files, by the path at which they appear. */
  generated: ReadonlyMap<string, string>;
  /** Unix sockets, by the loopback port at which they appear. */
  doors: ReadonlyMap<number, string>;
}

/** The command that runs `command` in the sandbox. */
export function sandboxed({ bwrap, view, generated, doors }: Sandbox, command: Command): Command {
  const relay = relayed(command.argv, command.env);
  return {
    ...command,
    cwd: '/',
    env: relay.env,
    argv: [
      bwrap,
      ...ISOLATION,
      ...[...new Set(['/tmp', '/var/tmp', tmpdir()])].flatMap((folder) => ['--tmpfs', folder]),
      ...mountArguments(view),
      ...[...generated].flatMap(([inside, file]) => ['--ro-bind', file, inside]),
      ...[...doors].flatMap(([port, socket]) => ['--ro-bind', socket, `${DOORS}/${port}`]),
      ...['--remount-ro', '/', '--chdir', command.cwd],
      ...INIT,
      ...relay.argv,
    ],
  };
}
