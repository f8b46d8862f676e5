import type { Run } from '../process.js';
import type { Machine } from './machine.js';

export interface ConfinementOptions {
  /** `engine.confine`. False runs plain processes, and the lists below then have no effect. */
  confine?: boolean;
  /** `engine.hosts`: `name`, `name:port` or `*.name`. Without a port, 80 and 443. */
  hosts?: readonly string[];
  /** `engine.ports`: ports on the machine's 127.0.0.1 that every command may reach. */
  ports?: readonly number[];
  /** `engine.readable`: files and folders that every command may read. `~/` is the user's home. */
  readable?: readonly string[];
  /** `engine.env`: names of the engine's variables that every command gets, confined or not. */
  env?: readonly string[];
  /** A folder in the user's clone, which PATH must not reveal. The working directory by default. */
  clone?: string;
  /** `process.env` by default. */
  machine?: Machine;
}

export interface Confinement {
  /** What every command's environment starts from. A command's own `env`, which should set HOME, is laid over it. */
  env: Record<string, string>;
  /**
   * Commands may write only in `writable`: existing folders, none inside another. `ports` and `readable` add to the
   * options, for these commands alone. A program that is missing exits 127 when confined, and rejects when not.
   */
  runIn(writable: readonly string[], ports?: readonly number[], readable?: readonly string[]): Run;
  /** Hosts that commands asked for in vain, as `engine.hosts` would list them. */
  refusedHosts(): string[];
  /** Stops commands that are still confined, closes the network and removes our files. */
  close(): Promise<void>;
}
