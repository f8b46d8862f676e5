import type { Token } from 'marked';
import { areaEntries, baseOf, EXTENSION, fromRoot, pathsIn } from './areas.js';
import { entries, section } from './markdown.js';

/** The paths that a body speaks of, by what it takes them to be. */
export interface NamedPaths {
  existing: string[];
  /** It says that they are to be made, or may: a Trace's areas, unless marked otherwise. */
  created: string[];
}

const CREATES =
  /\b(new|creat\w+|add\w*|introduc\w+|generat\w+|writ\w+|extract\w*|scaffold\w*|(?:renam|mov)\w+|will)\b/i;
const EXISTS = /\((?:existing|exists|modif\w+|edit\w*|chang\w+|updat\w+|extend\w*)\)|\bexisting\b/i;
/** Installed, built or on the web, and so in no tree. */
const UNTRACKED =
  /^(?:[@~$<]|\.\.|[\w-]+\.[\w.-]+\/)|(?:^|\/)(?:node_modules|vendor|dist|build|out|target|coverage|tmp)\//;
const MAX_NAMED = 100;

/** In prose, `and/or` and `React/Next.js` are not files. */
function isFile(path: string, clause: string): boolean {
  const shaped = path.endsWith('/') || (path.includes('/') && EXTENSION.test(path));
  return shaped && !path.startsWith('/') && (/^[^A-Z]/.test(path) || clause.includes(`\`${path}\``));
}

function prose(clause: string): string {
  return clause.replace(/\S+/g, (word) => (word.includes('/') || EXTENSION.test(word) ? '' : word));
}

export function readNamedPaths(body: readonly Token[], kind: 'feature' | 'trace'): NamedPaths {
  const named: NamedPaths = { existing: [], created: [] };
  const file = (paths: string[], created: boolean): void => {
    for (const path of paths.filter((one) => !UNTRACKED.test(one)).map(fromRoot))
      if (created) named.created.push(path);
      else named.existing.push(baseOf(path));
  };
  for (const entry of areaEntries(body)) {
    const paths = pathsIn(entry).filter((path) => path.includes('/') || /^[^A-Z]*\.[a-z]\w*$/.test(path));
    // A mark speaks for its own path, and a word of creation for all on its line.
    const parts = entry.split(/[,;] /).filter((part) => EXISTS.test(prose(part)) && !CREATES.test(prose(part)));
    const marked = new Set(parts.flatMap(pathsIn));
    const created = kind === 'trace' || CREATES.test(prose(entry));
    file(
      paths.filter((path) => marked.has(path)),
      false,
    );
    file(
      paths.filter((path) => !marked.has(path)),
      created,
    );
  }
  for (const clause of entries(section(body, /^technical approach$/i)).flatMap((entry) => entry.split(/[.;] /))) {
    const paths = pathsIn(clause)
      .slice(0, MAX_NAMED)
      .filter((path) => isFile(path, clause));
    file(paths, CREATES.test(prose(clause)));
  }
  const few = (paths: string[]): string[] => [...new Set(paths)].filter(Boolean).slice(0, MAX_NAMED);
  return { existing: few(named.existing), created: few(named.created) };
}
