import type { Token } from 'marked';
import picomatch from 'picomatch';
import { entries, section } from './markdown.js';

const LABEL = /^([\p{L} ]+):(?!\/\/)\s*/u;
const NOT_FILES = /^(apis?|external systems?)$/i;
const NOTHING = /^(none|n\/a|tbd|todo|\W*)$/i;
const EXTENSION = /\.[a-z]\w*$/i;
const WORD = /(?:\{[^{}\s]*\}|[^\s,;`"'“”])+/g;

function pathsIn(entry: string): string[] {
  const label = LABEL.exec(entry)?.[1] ?? '';
  const value = entry
    .replace(LABEL, '')
    .replace(/\b(GET|POST|PUT|PATCH|DELETE)\s+\/\S*|\bhttps?:\/\/\S+|(^|\s)\([^()]*\)(?!\S*\/)/g, ' ')
    .replaceAll('\\', '/');
  return value.split(/[,;]\s/).flatMap((part) => {
    const words = (part.match(WORD) ?? []).map((word) => word.replace(/[.:]$/, ''));
    return words.filter((word) => {
      if (NOTHING.test(word) && !word.includes('*')) return false;
      if (NOT_FILES.test(label)) return word.includes('/') && !word.startsWith('/');
      return words.length === 1 || word.includes('/') || EXTENSION.test(word) || word.startsWith('.');
    });
  });
}

/** The paths and globs under Impacted Areas. Routes, URLs and prose are not areas. */
export function readAreas(tokens: readonly Token[]): string[] {
  const paths = entries(section(tokens, /^impacted areas?$/i)).flatMap(pathsIn);
  return [...new Set(paths.map((path) => path.replace(/^\.?\/+|\/+$/g, '')).filter(Boolean))];
}

function touches(a: string, b: string): boolean {
  const [first, second] = [picomatch.scan(a), picomatch.scan(b)];
  if (first.isGlob !== second.isGlob) {
    const [glob, path] = first.isGlob ? [a, b] : [b, a];
    // Brackets also name route folders, which the comparison of prefixes below handles.
    if (EXTENSION.test(path) && !/[[(]/.test(glob)) return picomatch.isMatch(path, [glob, `${glob}/**`], { dot: true });
  }
  const within = (inner: string, outer: string): boolean => outer === '' || `${inner}/`.startsWith(`${outer}/`);
  return within(first.base, second.base) || within(second.base, first.base);
}

/** Whether two sets of areas may share a file, by whole segments and ignoring case. No areas at all may mean any file. */
export function overlap(a: readonly string[], b: readonly string[]): boolean {
  if (a.length === 0 || b.length === 0) return true;
  return a.some((one) => b.some((other) => touches(one.toLowerCase(), other.toLowerCase())));
}
