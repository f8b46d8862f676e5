import type { Write } from '../core/effects.js';
import { BODY_BYTES, fenced, paragraphs } from './fit.js';

type HandOver = Extract<Write, { kind: 'handOver' }>;

export function taskTitle({ issue }: HandOver): string {
  return `Make the change for Trace ${issue} by hand`;
}

export function patchSection(patch: string): string {
  const block = fenced(patch.replace(/\n$/, ''), 'diff');
  if (Buffer.byteLength(block) > BODY_BYTES - 5000) {
    return "The agent's change is too large to show. Download `changes.bundle` from its result, then run `git fetch changes.bundle result && git cherry-pick FETCH_HEAD`.";
  }
  return paragraphs(
    "This is the agent's change. It was never pushed. Review it, save it as `change.patch`, and run `git apply --3way change.patch`.",
    block,
  );
}

export function taskBody({ issue, reason, patch }: HandOver): string {
  return paragraphs(
    `The engine leaves Trace #${issue} to a person, because ${reason}.`,
    `Make the change and merge it yourself, then close #${issue} and this Task. The Traces that wait for it will go on.`,
    patch !== undefined && patchSection(patch),
  );
}
