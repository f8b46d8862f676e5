import { writeManaged } from '../../../src/core/procedures/managed.js';
import type { FileEdits } from '../../github/git/trees.js';
import type { Actor } from '../../github/actor.js';
import { type Setting, Story } from '../story.js';

export const MARKER = { '.github/AUTONOMOUS_MODE': '' };

/** The text of a procedure's pull request. */
export const PROPOSAL = writeManaged('proposal', { text: 'Tidies up.', notes: {} });

/** A repository whose Epic nobody has asked for, so that only other pull requests are in play. */
export function begin({ autonomy = {}, ...setting }: Partial<Setting> = {}): Promise<Story> {
  return Story.begin({
    features: [],
    approved: false,
    autonomy: autonomy && { enabled: true, ...autonomy },
    ...setting,
  });
}

export interface Offer {
  files?: FileEdits;
  labels?: string[];
  /** Who pushes and opens it. */
  by?: Actor;
  /** The same person, acting in their fork. */
  fork?: Actor;
  labeller?: Actor;
  base?: string;
  draft?: boolean;
  body?: string;
  /** The `build` check; null for none. */
  ci?: 'success' | 'failure' | 'pending' | null;
}

/** Opens a pull request from a new branch, labels it and reports its check. Returns its number. */
export function offer({ github }: Story, branch: string, given: Offer = {}): number {
  const { by = github.writer, fork, labeller = github.writer, base, draft, ci = 'success' } = given;
  const { files = { [`src/${branch}.mjs`]: `// ${branch}\n` }, labels = ['auto-merge', 'risk:low'] } = given;
  const sha = (fork ?? by).commit(branch, files);
  const { number } = by.openPull({
    head: fork ? `${by.login}:${branch}` : branch,
    base: base ?? 'main',
    draft: !!draft,
    body: given.body ?? '',
  });
  if (labels.length > 0) labeller.label(number, ...labels);
  if (ci) github.writer.setStatus(sha, 'build', ci);
  return number;
}

export function merged({ github }: Story): string[] {
  return github.writer.pulls().flatMap(({ head, merged_at }) => (merged_at ? head.ref : []));
}
