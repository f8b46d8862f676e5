import { marker } from '../markers.js';
import { asSaved, digest } from '../text.js';

/** The part of an issue's or pull request's body that is ours to rewrite, between two markers. */
export interface Managed {
  /** What we noted in the closing marker. */
  notes: Record<string, string>;
  before: string;
  text: string;
  after: string;
  /** Whether a person has changed `text`. */
  edited: boolean;
}

export function fingerprint(text: string): string {
  return digest(asSaved(text)).slice(0, 10);
}

export function writeManaged(
  key: string,
  { before = '', text, after = '', notes }: Pick<Managed, 'text' | 'notes'> & Partial<Managed>,
): string {
  const noted = new URLSearchParams({ text: fingerprint(text), ...notes }).toString();
  return `${before}${marker(key)}\n${text.trim()}\n\n<!-- plate:end ${noted} -->${after}`;
}

/** The outermost markers count, so that nothing quoted between them can pass for one. */
export function readManaged(body: string, kind: string): (Managed & { key: string }) | undefined {
  const begin = new RegExp(`^<!-- plate:(${kind}(?:-\\w+)?) -->`, 'm').exec(body);
  if (!begin) return undefined;
  const rest = body.slice(begin.index + begin[0].length);
  const end = [...rest.matchAll(/^<!-- plate:end (\S+) -->/gm)].at(-1);
  const notes = Object.fromEntries(new URLSearchParams(end?.[1]));
  const text = rest.slice(0, end?.index);
  return {
    key: begin[1] ?? '',
    notes,
    before: body.slice(0, begin.index),
    text,
    after: end ? rest.slice(end.index + end[0].length) : '',
    edited: notes.text !== fingerprint(text),
  };
}

/** The body with our part replaced. If a person has edited that part, it stays as they left it and only the notes change. */
export function rewriteManaged(key: string, was: Managed, text: string, notes: Record<string, string>): string {
  return writeManaged(key, was.edited ? { ...was, notes: { ...notes, text: 'edited' } } : { ...was, text, notes });
}

/** A title follows ours until a person changes it. */
export function retitle(current: string, { notes }: Managed, title: string): string {
  return notes.title === fingerprint(current) ? title : current;
}
