import type { BareRepository } from '../../github/git/bare.js';

/** A process that the engine wants to start. */
export interface Call {
  /** For git, from the subcommand on. */
  args: string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
  input: string;
  store: BareRepository;
}

export interface Exit {
  code: number;
  stdout: string;
  stderr: string;
}

export const printed = (stdout = ''): Exit => ({ code: 0, stdout, stderr: '' });

export const isOid = (word: string) => /^[0-9a-f]{40}$/.test(word);
