import { actorOf, type Setup } from '../../../core/setup/setup.js';
import type { Problem } from '../check.js';

/** A problem or, if `unchecked`, what could not be read and how a person can make sure of it. */
export type Verdict = Problem & { unchecked?: true };

export type SetupCheck = (setup: Setup) => Iterable<Verdict>;

export const OTHER_TOKEN =
  'Store a personal token as the secret `PLATE_TOKEN`, or a GitHub App as the variable `PLATE_APP_ID` and the secret `PLATE_APP_KEY`';

export function unchecked(kind: string, what: string, fix: string): Verdict {
  return { kind, message: `Could not read ${what}.`, fix, unchecked: true };
}

/** A problem that only GITHUB_TOKEN has. `consequence` is what follows from acting as it. */
export function* asGithubToken(setup: Setup, kind: string, consequence: string, fix: string): Generator<Verdict> {
  const actor = actorOf(setup);
  if (actor === 'actions') yield { kind, message: `The engine acts as GITHUB_TOKEN, so ${consequence}.`, fix };
  else if (!actor && setup.caller)
    yield unchecked(kind, `whether the workflow acts as GITHUB_TOKEN. If it does, ${consequence}`, fix);
}
