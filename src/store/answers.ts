import type { Ledger } from '../core/ledger/ledger.js';
import type { Instant } from '../core/time.js';
import { type Answer, errandPrefix } from '../core/work/errand.js';
import { commitTree } from '../git/commits.js';
import type { Mirror } from '../git/mirror.js';
import { dropKept, keepJson, readKept } from './kept.js';

const FILE = 'answer.json';

/** The answers that errands have brought back, by key. */
export async function readAnswers(mirror: Mirror, { errands = {} }: Ledger): Promise<Map<string, Answer>> {
  const answers = new Map<string, Answer>();
  for (const [key, { answer: commit }] of Object.entries(errands)) {
    const answer = commit && (await readKept<Answer>(mirror, errandPrefix(key), commit, FILE));
    if (answer) answers.set(key, answer);
  }
  return answers;
}

/** Returns the commit that holds the answer. A change that comes as a patch is a person's, and its tree is not pushed. */
export async function keepAnswer(mirror: Mirror, key: string, answer: Answer, at: Instant): Promise<string> {
  const prefix = errandPrefix(key);
  let { change } = answer;
  if (change && change.patch === undefined) {
    const commit = await commitTree(mirror, change.tree, change.base, "Keep an agent's change\n", at);
    await mirror.push({ ref: `${prefix}${commit}`, commit, expected: null });
    change = { ...change, commit };
  }
  return keepJson(mirror, prefix, FILE, { ...answer, change }, at);
}

export function dropAnswers(mirror: Mirror, keys: readonly string[]): Promise<void> {
  return dropKept(mirror, keys.map(errandPrefix));
}
