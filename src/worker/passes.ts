import { type Message, readMessage } from '../core/passes/message.js';
import { afterPass, type End, startTally, type State } from '../core/passes/passes.js';
import { paragraphs } from '../report/fit.js';
import { continuationBrief } from '../report/passes.js';
import type { Session } from './session.js';

export interface Job {
  checkout: string;
  brief: string;
  start: State;
  /** The highest limit on further passes that the agent may set. */
  most: number;
  /** Looks at the checkout after a pass. */
  inspect: (message: Message) => Promise<State>;
}

export interface Looped {
  end: End;
  state: State;
  message: Message;
  /** The last pass's final message, as it was written. */
  words: string;
  /** From the last pass that revealed anything. */
  revealed: string[];
}

/** Runs an agent pass after pass, for as long as the rules grant another. */
export async function runPasses(session: Session, { checkout, brief, start, most, inspect }: Job): Promise<Looped> {
  let tally = startTally(start);
  let revealed: string[] = [];
  for (let prompt = brief; ;) {
    const words = await session.pass(checkout, prompt);
    const message = readMessage(words);
    if (message.revealed.length > 0) revealed = message.revealed;
    const state = await inspect(message);
    const ruling = afterPass(tally, message, state, most);
    if ('end' in ruling) return { end: ruling.end, state, message, words, revealed };
    tally = ruling.tally;
    prompt = paragraphs(!session.remembers && brief, continuationBrief(ruling.next));
  }
}
