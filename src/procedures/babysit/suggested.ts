import type { Remark } from '../../core/babysit/feedback.js';
import { applyEdits, type Edit, editOf, isContested } from '../../core/babysit/suggestions.js';
import { Failure } from '../../core/failure.js';
import { readText } from '../../git/edits.js';
import type { Mirror } from '../../git/mirror.js';
import type { Left } from '../../report/babysit.js';

/** In one commit. */
const MOST_SUGGESTIONS = 20;

export interface Suggested {
  applied: Remark[];
  files: Record<string, string>;
  left: Left[];
}

/** Whether the mirror has a commit now. One that was force-pushed away may have gone from GitHub too. */
export function tryFetch(mirror: Mirror, commit: string): Promise<boolean> {
  return mirror.fetch(commit).then(
    () => true,
    (error: unknown) => {
      if (error instanceof Failure) return false;
      throw error;
    },
  );
}

/** What applying the safe ones among some suggestions makes of a head's files. */
export async function trySuggestions(mirror: Mirror, head: string, remarks: readonly Remark[]): Promise<Suggested> {
  if (remarks.length > 0) await mirror.fetch(head);
  const texts = new Map<string, string | undefined>();
  const textOf = async (commit: string | undefined, path: string | undefined): Promise<string | undefined> => {
    if (commit === undefined || path === undefined) return undefined;
    const key = `${commit}:${path}`;
    if (!texts.has(key))
      texts.set(
        key,
        (await tryFetch(mirror, commit)) ? ((await readText(mirror, commit, path)) ?? undefined) : undefined,
      );
    return texts.get(key);
  };
  const edits: Edit[] = [];
  const left: Left[] = [];
  for (const remark of remarks) {
    const { path, origin } = remark;
    const edit = editOf(remark, { now: await textOf(head, path), then: await textOf(origin?.commit, path) });
    if (typeof edit === 'string') left.push({ remark, why: edit });
    else edits.push(edit);
  }
  const contested = edits.filter((edit) => isContested(edit, edits));
  left.push(...contested.map(({ remark }) => ({ remark, why: 'another suggestion changes the same lines' })));
  const safe = edits.filter((edit) => !contested.includes(edit)).slice(0, MOST_SUGGESTIONS);
  const files: [string, string][] = [];
  for (const path of new Set(safe.map((edit) => edit.path))) {
    const own = safe.filter((edit) => edit.path === path);
    files.push([path, applyEdits((await textOf(head, path)) ?? '', own)]);
  }
  return { applied: safe.map(({ remark }) => remark), files: Object.fromEntries(files), left };
}
