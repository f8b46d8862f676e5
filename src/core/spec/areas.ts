import type { Token } from 'marked';
import picomatch from 'picomatch';
import { remembered } from '../remember.js';
import { entries, section } from './markdown.js';

export const EXTENSION = /\.[a-z]\w*$/i;
const LABEL = /^([\p{L} ]+):(?!\/\/) ?/u;
const NOT_FILES = /^(apis?|external systems?)$/i;
const NOTHING = /^(none|n\/a|tbd|todo|\W*)$/i;
const ROUTE_OR_URL = /\b(?:GET|POST|PUT|PATCH|DELETE) `?\/\S*|\bhttps?:\/\/\S+/g;
/** Not a route folder, as in `(shop)/page.tsx`. */
const ASIDE = /(?:^| )\(([^()]{0,300})\)(?!\/)/g;
const WORD = /(?:\{[^{} ]*\}|[^ ,;|`"'“”‘’—–])+/g;
const MAX_PATH = 300;
/** Comparing two lists costs the product of their lengths. A longer one stands for every file. */
const MAX_AREAS = 100;

function tidy(word: string): string {
  return word
    .replace(/(?::\d+(?:-\d+)?)?[.:]?$/, '')
    .replace(/\\(?=_)/g, '')
    .replaceAll('\\', '/');
}

/** The paths and globs in one entry, as they are written. Routes, URLs and prose are not paths. */
export function pathsIn(entry: string): string[] {
  const label = LABEL.exec(entry)?.[1] ?? '';
  const value = entry
    .replace(LABEL, '')
    .replace(/\[(`?[\w./-]+`?)\]\([^() ]*\)/g, '$1')
    .replace(ROUTE_OR_URL, ' ')
    .replace(ASIDE, (_, aside: string) => (/`|\/\w+\.\w/.test(aside) ? ` ${aside}` : ' '));
  return value.split(/[,;] /).flatMap((part) => {
    const words = (part.match(WORD) ?? []).filter(({ length }) => length <= MAX_PATH).map(tidy);
    return words.filter((word) => {
      if (NOTHING.test(word) && !word.includes('*')) return false;
      if (NOT_FILES.test(label)) return word.includes('/') && !word.startsWith('/');
      return words.length === 1 || word.includes('/') || EXTENSION.test(word) || word.startsWith('.');
    });
  });
}

export function fromRoot(path: string): string {
  return path.replace(/\/+/g, '/').replace(/^\.?\/|\/$/g, '');
}

export function areaEntries(tokens: readonly Token[]): string[] {
  return entries(section(tokens, /^impacted areas?$/i));
}

/** The paths and globs under Impacted Areas. */
export function readAreas(tokens: readonly Token[]): string[] {
  const areas = [...new Set(areaEntries(tokens).flatMap(pathsIn).map(fromRoot).filter(Boolean))];
  return areas.length > MAX_AREAS ? [...areas.slice(0, MAX_AREAS), '**'] : areas;
}

/** The folder or file above an area's first wildcard. Whole segments in brackets name route folders, as in `app/[id]`. */
export function baseOf(area: string): string {
  const wildcard = area.search(/[*?{]|[^/[]\[|\][^/\].]/);
  return wildcard < 0 ? area : area.slice(0, Math.max(0, area.lastIndexOf('/', wildcard)));
}

function within(inner: string, outer: string): boolean {
  return outer === '' || inner === outer || inner.startsWith(`${outer}/`);
}

/** Whether a glob is known not to reach a file. One that is costly or ambiguous to match is not. */
function misses(glob: string, path: string): boolean {
  const simple = !/[[(!]/.test(glob) && (glob.match(/\*+|[{?]/g) ?? []).length <= 4;
  const isFile = /[^/]\.[a-z]\w*$/.test(path) && !within(baseOf(glob), path);
  return simple && isFile && !picomatch.isMatch(path, [glob, `${glob}/**`], { dot: true });
}

function touches(a: string, b: string): boolean {
  const [first, second] = [baseOf(a), baseOf(b)];
  if (!within(first, second) && !within(second, first)) return false;
  if (first === a) return second === b || !misses(b, a);
  if (second === b) return !misses(a, b);
  const [one, other] = [a, b].map((glob) => EXTENSION.exec(glob)?.[0]);
  return !one || !other || one === other;
}

/** The first of `a` that may share a file with one of `b`, by whole segments and ignoring case. */
export function sharedArea(a: readonly string[], b: readonly string[]): string | undefined {
  return a.find((one) => b.some((other) => touches(one.toLowerCase(), other.toLowerCase())));
}

const areShared = remembered((a: readonly string[]) =>
  remembered((b: readonly string[]) => sharedArea(a, b) !== undefined),
);

/** Whether two sets of areas may share a file. No areas at all may mean any file. */
export function overlap(a: readonly string[], b: readonly string[]): boolean {
  return a.length === 0 || b.length === 0 || areShared(a)(b);
}
