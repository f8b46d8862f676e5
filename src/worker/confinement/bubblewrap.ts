import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { hostname, tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { runProcess, type Exit } from '../process.js';
import { requireBubblewrap, thisSystem } from './availability.js';
import type { Confinement, ConfinementOptions } from './confinement.js';
import { toolchainEnvironment } from './environment.js';
import { privacyOf } from './files/privacy.js';
import { systemPaths } from './files/system.js';
import { toolchainPaths } from './files/toolchain.js';
import { widen, viewOf } from './files/view.js';
import { pathOf, type Machine } from './machine.js';
import { openNetwork } from './network/network.js';
import { discoverRegistries } from './registries/discover.js';
import { sandboxed } from './sandbox.js';

/** A Unix socket's path has room for 107 bytes. */
const socketFolder = (): string => (Buffer.byteLength(tmpdir()) < 70 ? tmpdir() : '/tmp');

/** Writes texts into `folder`, and maps the path that each has inside to its file. */
function generate(folder: string, texts: Record<string, string>): Map<string, string> {
  return new Map(
    Object.entries(texts).map(([inside, text]) => {
      const file = join(folder, encodeURIComponent(inside));
      writeFileSync(file, text);
      return [inside, file];
    }),
  );
}

export async function openBubblewrap(options: ConfinementOptions, engine: Machine): Promise<Confinement> {
  const privacy = privacyOf(engine, options.clone ?? process.cwd());
  // `npm run` and direnv put the clone's own programs on PATH. They are neither shown nor asked.
  const path = pathOf(engine).filter((folder) => !privacy.isWork(folder));
  const machine = { ...engine, PATH: path.join(delimiter) };
  const bwrap = await requireBubblewrap(thisSystem(machine));
  const folder = mkdtempSync(join(socketFolder(), 'plate-confine-'));
  const remove = (): void => {
    rmSync(folder, { recursive: true, force: true });
  };
  try {
    const managers = await discoverRegistries(machine, folder);
    const shown = [...systemPaths(), ...toolchainPaths(machine, privacy), ...managers.readable];
    const view = widen(viewOf(shown, privacy, managers.secretFiles), [], options.readable ?? [], privacy);
    const network = await openNetwork({ ...options, managers, machine, folder });
    const generated = generate(folder, {
      '/etc/hosts': `127.0.0.1 localhost ${hostname()}\n`,
      ...managers.files,
      ...network.files,
    });
    const closing = new AbortController();
    const started: Promise<Exit>[] = [];
    return {
      env: { ...toolchainEnvironment(machine), ...managers.env, ...network.env },
      runIn:
        (writable, ports = [], readable = []) =>
        async (command) => {
          closing.signal.throwIfAborted();
          const sandbox = {
            bwrap,
            generated,
            view: widen(view, writable, readable, privacy),
            doors: network.doors(ports),
          };
          const signal = AbortSignal.any([command.signal, closing.signal]);
          const exit = runProcess(sandboxed(sandbox, { ...command, signal }));
          started.push(exit);
          return exit;
        },
      refusedHosts: () => network.refusedHosts(),
      async close() {
        closing.abort();
        await Promise.allSettled(started);
        network.close();
        remove();
      },
    };
  } catch (error) {
    remove();
    throw error;
  }
}
