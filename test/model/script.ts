export type Json = ReturnType<typeof JSON.parse>;

/** One entry of a conversation, whatever the protocol. */
export interface Entry {
  kind: 'system' | 'user' | 'said' | 'call' | 'result';
  text: string;
}

export interface Tokens {
  input: number;
  cacheRead: number;
  cacheWrite: number;
  output: number;
}

export type ProtocolName = 'anthropic' | 'responses' | 'chat' | 'gemini';

/** A request, as a script sees it. */
export interface Turn {
  protocol: ProtocolName;
  model: string;
  /** Everything in the conversation, earlier passes included. */
  text: string;
  /** What the user has said since the model's last final message: the current brief. */
  prompt: string;
  /** The output of each tool call since then. */
  results: string[];
  tools: string[];
  /** The output limit for each choice, if the request set one. */
  limit: number | undefined;
  choices: number;
  path: string;
  headers: Record<string, unknown>;
  body: Json;
}

export interface Reply {
  /** A final message. */
  say?: string;
  /** A command for the agent's own shell tool, whatever that is called. */
  run?: string;
  /** A call to a tool by name. */
  call?: { name: string; input: unknown };
  /** Counts to use in place of a token for every four bytes. Output is still held to the request's limit. */
  tokens?: Partial<Tokens>;
  /** An error reply, which costs nothing. */
  error?: { status: number; body?: unknown; headers?: Record<string, string> };
  /** Ways to misbehave. The tokens are counted all the same. */
  fault?: 'no-usage' | 'hang-up' | 'ignore-limit';
  /** Awaited after a stream's first event, or before an unstreamed reply. */
  pause?: () => Promise<unknown>;
}

export type Script = (turn: Turn) => Reply | Promise<Reply>;

/** One reply after another within a pass, and the last one from then on: `steps({ run: 'ls' }, { say: 'Done.' })`. */
export const steps =
  (...replies: Reply[]): Script =>
  (turn) =>
    replies[Math.min(turn.results.length, replies.length - 1)];

/** The script of the first phrase that the current brief contains. */
export const byPrompt =
  (scripts: Record<string, Script>): Script =>
  (turn) => {
    const phrase = Object.keys(scripts).find((each) => turn.prompt.includes(each));
    if (phrase === undefined) throw new Error(`No script for this prompt: ${turn.prompt.slice(-300)}`);
    return scripts[phrase](turn);
  };

/** How each CLI's shell tool takes a command. A string is the input of a free-form tool. */
const SHELLS: Record<string, (command: string) => unknown> = {
  Bash: (command) => ({ command }),
  bash: (command) => ({ command, description: 'Run a command' }),
  run_shell_command: (command) => ({ command }),
  exec_command: (cmd) => ({ cmd }),
  shell_command: (command) => ({ command }),
  exec: (cmd) => `text((await tools.exec_command(${JSON.stringify({ cmd })})).output);`,
};

export function shellCall(tools: string[], command: string) {
  const name = Object.keys(SHELLS).find((each) => tools.includes(each));
  if (!name) throw new Error(`The request offers no shell tool, only: ${tools.join(', ')}`);
  return { name, input: SHELLS[name](command) };
}
