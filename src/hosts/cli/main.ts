import { CommanderError } from 'commander';
import { enableCompileCache } from 'node:module';
import { cacheFolder } from '../../app/kit.js';
import { explain, Failure } from '../../core/failure.js';
import { EXIT } from './exit.js';
import { program } from './program.js';
import { respell } from './spellings.js';

// Node's default is the shared temporary folder, where others could plant code.
enableCompileCache(cacheFolder(process.env, 'compiled'));

const args = process.argv.slice(2);

function describe(error: unknown): { kind: string; message: string; fix: string } {
  if (error instanceof Failure) return { kind: error.kind, message: error.message, fix: error.fix };
  if (!(error instanceof CommanderError)) return { kind: 'internal', message: explain(error), fix: '' };
  const message = error.code === 'commander.help' ? 'a command is missing' : error.message.replace(/^error: /, '');
  return { kind: 'input', message, fix: 'See `plate --help`.' };
}

function fail(error: unknown): void {
  const described = describe(error);
  // Commander has already printed its own message.
  if (!(error instanceof CommanderError)) process.stderr.write(`plate: ${explain(error)}\n`);
  if (args.includes('--json')) process.stdout.write(`${JSON.stringify({ error: described }, undefined, 2)}\n`);
  process.exitCode ??= described.kind === 'input' ? EXIT.input : EXIT.failed;
}

// A reader that has left, such as `head`, is no error. Nor may it cut a tick off between two writes.
process.stderr.on('error', () => undefined);
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code === 'EPIPE' || process.exitCode) return;
  process.stderr.write(`plate: the output cannot be written: ${error.message}\n`);
  process.exitCode = EXIT.failed;
});

try {
  await program.parseAsync(respell(args), { from: 'user' });
} catch (error) {
  if (!(error instanceof CommanderError) || error.exitCode !== 0) fail(error);
}
