import { digest, oneLine } from '../text.js';
import { fingerprint, type Managed, readManaged, retitle, rewriteManaged, writeManaged } from './managed.js';
import type { Finding } from './outcome.js';
import type { ProcedureWrite } from './writes.js';

export const FINDING_LABEL = 'plate:finding';

/** The issue that a finding became. */
export interface FiledFinding {
  /** The finding's key, cut to 200 characters. */
  key: string;
  issue: number;
  title: string;
  body: string;
  open: boolean;
  managed: Managed & { key: string };
}

export interface Filing {
  writes: ProcedureWrite[];
  /** What the writes do to its issue, or how the issue stands without them. */
  is: 'new' | 'updated' | 'reopened' | 'cleared' | 'known' | 'dismissed';
  issue?: number;
}

const markerKeyOf = (key: string): string => `finding-${digest(key)}`;

export function readFinding(issue: number, title: string, body: string, open: boolean): FiledFinding | undefined {
  const managed = readManaged(body, 'finding');
  return managed && { key: managed.notes.key ?? '', issue, title, body, open, managed };
}

/** The issue of a key: the open one, or else the latest. */
export function filedAs(filed: readonly FiledFinding[], key: string): FiledFinding | undefined {
  const own = filed.filter(({ managed }) => managed.key === markerKeyOf(key));
  return own.find(({ open }) => open) ?? own.at(-1);
}

/** How a finding gets to, or stays in, its one issue. Its `body` is the whole text, within GitHub's limit. */
export function fileFinding(filed: readonly FiledFinding[], finding: Finding, procedure: string): Filing {
  const [key, title, { body: text }] = [markerKeyOf(finding.key), oneLine(finding.title), finding];
  const edition = fingerprint(finding.edition ?? '');
  const notes = { key: finding.key.slice(0, 200), edition, title: fingerprint(title), shown: fingerprint(text) };
  const earlier = filedAs(filed, finding.key);
  // We closed it because it had gone, so nobody has dismissed it.
  const returned = earlier?.managed.notes.gone !== undefined;
  if (!earlier || (!earlier.open && !returned && (earlier.managed.notes.edition ?? edition) !== edition)) {
    const labels = [...new Set([...finding.labels, FINDING_LABEL])];
    return {
      is: 'new',
      writes: [{ kind: 'openFinding', procedure, title, body: writeManaged(key, { text, notes }), labels }],
    };
  }
  const { issue, open, managed } = earlier;
  if (!open && !returned) return { is: 'dismissed', issue, writes: [] };
  const same = (['shown', 'title', 'edition'] as const).every((name) => managed.notes[name] === notes[name]);
  if (same && !returned) return { is: 'known', issue, writes: [] };
  const body = rewriteManaged(key, managed, text, notes);
  const edit = {
    kind: 'editFinding',
    issue,
    title: retitle(earlier.title, managed, title),
    body,
    state: 'open',
  } as const;
  const told = managed.edited
    ? `The description has been edited, so it is left alone. The latest run found this.\n\n${text}`
    : 'The latest run found this again.';
  const tells = managed.edited || returned;
  return {
    is: open ? 'updated' : 'reopened',
    issue,
    writes: tells ? [{ kind: 'tellFinding', issue, text: told }, edit] : [edit],
  };
}

/** Closes the issue of a finding that has gone. If a person then reopens it, it stays open. */
export function clearFinding(filed: readonly FiledFinding[], key: string): Filing | undefined {
  const earlier = filedAs(filed, key);
  if (!earlier?.open || earlier.managed.notes.gone !== undefined) return undefined;
  const { issue, title, managed } = earlier;
  const body = rewriteManaged(managed.key, managed, managed.text, { ...managed.notes, gone: '1' });
  return {
    is: 'cleared',
    issue,
    writes: [
      { kind: 'tellFinding', issue, text: 'The latest run no longer finds this. The issue reopens if it comes back.' },
      { kind: 'editFinding', issue, title, body, state: 'closed' },
    ],
  };
}
