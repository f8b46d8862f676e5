import { isProcedureBranch } from '../merging/candidate.js';
import { declaredRisks, reviewLabel } from '../risk/levels.js';
import { quote } from '../text.js';
import { type Surroundings, whyShared } from '../upkeep/shared-branches.js';
import type { Remark } from './feedback.js';
import { pushedIn } from './record.js';
import { suggests } from './suggestions.js';

export interface ReviewedPull {
  number: number;
  title: string;
  author: string;
  /** Absent for a fork's. */
  branch?: string;
  head: string;
  labels: string[];
  draft: boolean;
  queued: boolean;
  /** Its latest few, oldest first. */
  commits: { oid: string; message: string }[];
  /** Whether it has an open thread or a request for changes. */
  hasFeedback: boolean;
}

export interface Standing {
  /** Whether its author is a writer, a bot that `.plate` names, or the engine. */
  trusted: boolean;
  protected: boolean;
  /** Whether another open pull request is based on its branch. */
  carries: boolean;
}

const UNFINISHED = /^\W*(wip|draft|do[ -]not[ -]merge|work[ -]in[ -]progress)\b/i;

function isAgentDriven({ labels }: ReviewedPull): boolean {
  return labels.some((label) => /^driver\s*:\s*(agent|collaborative)$/.test(label));
}

/** Why nothing is pushed to a pull request, if nothing is. */
export function whyHandsOff(around: Surroundings, pull: ReviewedPull, standing: Standing): string | undefined {
  const { branch, labels } = pull;
  if (branch === undefined) return 'it comes from a fork';
  if (!standing.trusted) return 'its author lacks write access';
  const shared = whyShared(around, { name: branch, protected: standing.protected });
  if (shared) return `its branch is left alone, as ${shared}`;
  if (isProcedureBranch(branch)) return 'a procedure rewrites its branch';
  const label = reviewLabel(labels) ?? labels.find((one) => /^driver\s*:\s*human$/.test(one));
  if (label) return `it is labelled ${quote(label)}`;
  if (declaredRisks(labels).includes('critical')) return 'its risk is `critical`, or its `risk:` label cannot be read';
  if (pull.queued) return 'it is in the merge queue';
  if (isAgentDriven(pull)) return undefined;
  if (pull.draft || [pull.title, ...labels].some((text) => UNFINISHED.test(text))) return 'it is unfinished';
  return standing.carries ? 'another pull request is based on it' : undefined;
}

/**
 * Whether a remark is still waiting for its pull request's author. One who has replied, or pushed since it was written,
 * is seeing to it, and an agent's commit would come as a surprise.
 */
export function isUnanswered(pull: ReviewedPull, remark: Remark): boolean {
  if (isAgentDriven(pull)) return true;
  if (remark.comments.at(-1)?.author === pull.author && !suggests(remark)) return false;
  const theirs = pull.commits.findLastIndex(({ message }) => !pushedIn(pull.number, message));
  return pull.commits.slice(Math.max(0, theirs)).some(({ oid }) => oid === remark.origin?.commit);
}
