import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { runProcess } from '../../process.js';
import { findProgram, variablesMatching, type Machine } from '../machine.js';
import { cargo } from './cargo.js';
import { go } from './go.js';
import { withNetrc } from './netrc.js';
import { npm } from './npm.js';
import { pip, uv } from './python.js';
import { registriesAt, type Inquiry, type Manager, type ManagerSettings } from './registry.js';
import { yarn } from './yarn.js';

const ANSWER_MS = 20_000;
/** Being asked must not make a tool download itself. */
const NO_DOWNLOADS = { COREPACK_ENABLE_NETWORK: '0', RUSTUP_AUTO_INSTALL: '0', GOTOOLCHAIN: 'local' };

const gem: Manager = async ({ ask }) => ({
  registries: ((await ask(['gem', 'sources'])) ?? '').split('\n').flatMap((line) => registriesAt(line)),
});

/** Asks all the machine's package managers at once, in a new folder under `parent`. Uses no network. */
export async function discoverRegistries(machine: Machine, parent: string): Promise<ManagerSettings> {
  const folder = join(parent, 'inquiry');
  mkdirSync(folder);
  writeFileSync(join(folder, 'package.json'), '{}');
  const ask: Inquiry['ask'] = async ([name, ...args], more = {}) => {
    const program = findProgram(name, machine);
    if (!program) return undefined;
    // `npm run` names the project that it was started in.
    const env = { ...variablesMatching(/^(?!npm_config_local_prefix$)/, machine), ...NO_DOWNLOADS, ...more };
    const command = { argv: [program, ...args] as const, cwd: folder, env, signal: AbortSignal.timeout(ANSWER_MS) };
    const exit = await runProcess(command).catch(() => undefined);
    return exit?.code === 0 ? exit.stdout.trim() : undefined;
  };
  const answers = await Promise.all(
    [npm, yarn, pip, uv, cargo, go, gem].map((manager) => manager({ machine, folder, ask })),
  );
  const merged = (key: 'env' | 'files'): Record<string, string> =>
    Object.fromEntries(answers.flatMap((answer) => Object.entries(answer[key] ?? {})));
  return {
    registries: withNetrc(
      answers.flatMap((answer) => answer.registries ?? []),
      machine,
    ),
    env: merged('env'),
    files: merged('files'),
    readable: answers.flatMap((answer) => answer.readable ?? []),
    authorities: answers.flatMap((answer) => answer.authorities ?? []),
    secretFiles: answers.flatMap((answer) => answer.secretFiles ?? []),
  };
}
