import { type Step, step } from '../effects.js';
import type { Gap } from '../goals/gaps.js';
import type { Goals } from '../goals/goals.js';
import type { Ledger } from '../ledger/ledger.js';
import { quote } from '../text.js';
import { prose } from './prose.js';
import { STUB_LABEL } from './record.js';

export const STUBS = { atOnce: 5, remembered: 300 };

/** An issue that names some work and has no spec. */
export interface Stub {
  key: string;
  as: 'epic' | 'research';
  title: string;
  body: string;
}

const NEXT = `This is a stub, and nothing is built while it is labelled \`${STUB_LABEL}\`. Comment \`/plate draft\` to have an Epic drafted from it, or close it: it will not be opened again.`;

/** A body without the words that say it is a stub. */
export function withoutStubNote(body: string): string {
  return body.replace(NEXT, '');
}

/** An Epic for each outcome that names no issue, then research for each of the audit's gaps that takes more than writing. */
export function stubsOf({ path, outcomes }: Goals, gaps: readonly Gap[]): Stub[] {
  const epics = outcomes
    .filter(({ tracked }) => !tracked)
    .map(({ id, name, text }): Stub => {
      const body = `\`${path}\` names this outcome, and no issue for it:\n\n> ${prose(text)}\n\n${NEXT}`;
      return { key: id, as: 'epic', title: name, body };
    });
  const research = gaps
    .filter(({ kind }) => kind === 'open-question' || kind === 'dead-evidence')
    .map(({ key, question, message }): Stub => ({
      key,
      as: 'research',
      title: question,
      body: `${message}\n\n${NEXT}`,
    }));
  return [...epics, ...research];
}

/** Opens the first few that have never been opened, whatever has become of those that have. */
export function openStubs({ stubs: opened = [] }: Ledger, stubs: readonly Stub[], most: number = STUBS.atOnce): Step[] {
  return stubs
    .filter(({ key }) => !opened.includes(key))
    .slice(0, most)
    .map((stub) => step(undefined, `Opened a stub for ${quote(stub.title, 80)}.`, { kind: 'openStub', stub }));
}

export function withStub({ stubs = [] }: Ledger, key: string): string[] {
  return [...stubs.filter((other) => other !== key), key].slice(-STUBS.remembered);
}
