// Nearly all of a history's time goes on starting processes. In quick mode the commonest are played inside this one.
// The engine's code is the same, and so are its requests. One history may run at a time.
import childProcess, { type SpawnOptions } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { syncBuiltinESMExports } from 'node:module';
import { join } from 'node:path';
import { PassThrough } from 'node:stream';
import { text } from 'node:stream/consumers';
import type { BareRepository } from '../../github/git/bare.js';
import type { Call, Exit } from './call.js';
import { Launcher, spawn } from './launcher.js';
import { plumbing } from './plumbing.js';
import { shell } from './shell.js';
import { transport } from './transport.js';

/** Looks to the engine like a child process. */
function child(run: (input: string) => Promise<Exit>) {
  const [stdin, stdout, stderr] = [new PassThrough(), new PassThrough(), new PassThrough()];
  const events = Object.assign(new EventEmitter(), { stdin, stdout, stderr });
  void text(stdin)
    .then(run)
    .then(async (exit) => {
      await Promise.all([once(stdout.end(exit.stdout), 'end'), once(stderr.end(exit.stderr), 'end')]);
      events.emit('close', exit.code);
    });
  return events;
}

/** Until the returned function is called, every repository keeps its objects in `store`, the local GitHub's own. */
export function quicken(store: BareRepository): () => void {
  const launcher = new Launcher();
  const unindexed = new Set<string>();
  const standIn = (file: string, all: string[], options: SpawnOptions) => {
    if (all[0] === 'http-backend') return spawn(file, all, options);
    return child(async (input) => {
      const [cwd, env] = [
        String(options.cwd),
        { ...options.env, GIT_OBJECT_DIRECTORY: join(store.directory, 'objects') },
      ];
      const run = (args = all, sent = input) => launcher.run([file, ...args], cwd, env, sent);
      const args = file === 'git' ? all.slice(all.lastIndexOf('-c', all.findIndex(isCommand)) + 2) : all;
      const call: Call = { args, cwd, env, input, store };
      if (file === 'sh') return shell(call, run);
      const exit = (await transport(call)) ?? plumbing(call);
      if (exit && args[0] === 'reset') unindexed.add(cwd);
      if (!exit && !('GIT_DIR' in env) && unindexed.delete(cwd)) await run(['reset', '--quiet'], '');
      return exit ?? run();
    });
  };
  const use = (chosen: unknown) => {
    Object.assign(childProcess, { spawn: chosen });
    syncBuiltinESMExports();
  };
  use(standIn);
  return () => {
    use(spawn);
    launcher.close();
  };
}

const isCommand = (word: string) => /^[a-z][a-z-]*$/.test(word);
