import type { Config } from '../config/config.js';
import { digest } from '../text.js';

export type Scope = Config['autonomy']['pr_review_scope'];

/** The first and last line, from 1. */
export type Lines = [number, number];

export interface Said {
  author: string;
  body: string;
}

/** An unresolved review thread, or the text of a review that asks for changes, which has no `path`. */
export interface Thread {
  id: string;
  /** The review that started it. */
  review?: string;
  path?: string;
  outdated: boolean;
  /** Absent where it is about a whole file, or about lines that the pull request deletes. */
  lines?: Lines;
  /** The commit that it was written on, and its lines there. */
  origin?: { commit: string; lines?: Lines };
  comments: Said[];
}

/** A thread that may be acted on, with only what those who may steer have said in it. */
export interface Remark extends Thread {
  /** Changes when one of them adds or edits a comment, so each version gets one try. */
  key: string;
}

/** PLATE's test, for which some machine accounts are bots too. It only narrows whom we hear. */
const AGENT =
  /\[bot\]$|copilot|^(devin|openhands|codegen|swe-agent|aide-agent|mentat-bot|dependabot|github-actions|coderabbit|cursor)/i;

export function inScope(scope: Scope, login: string): boolean {
  return scope === 'all' || AGENT.test(login) === (scope === 'bot-only');
}

export function remarkOf(thread: Thread, steers: (login: string) => boolean): Remark | undefined {
  const comments = thread.comments.filter(({ author }) => steers(author));
  // A reply makes no sense without what it answers, and an outsider's words may not be passed on.
  if (comments.length === 0 || comments[0] !== thread.comments[0]) return undefined;
  return { ...thread, comments, key: digest([thread.id, comments]).slice(0, 8) };
}

/** Whoever has the last word decides whether a remark is in scope. */
export function isActionable({ outdated, comments }: Remark, scope: Scope): boolean {
  return !outdated && inScope(scope, comments.at(-1)?.author ?? '');
}

/** The keys that an agent's message says it has addressed. Undefined if it does not say. */
export function claimedIn(message: string): string[] | undefined {
  const lines = [...message.matchAll(/^[\s#*_`>-]{0,8}addressed[*_`]*:(.*(?:\r?\n[ \t]*[-*] .*)*)/gim)];
  return lines.length > 0 ? [...(lines.at(-1)?.[1]?.match(/\b[0-9a-f]{8}\b/g) ?? [])] : undefined;
}
