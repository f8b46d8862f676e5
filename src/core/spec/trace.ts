import type { Token } from 'marked';
import { readAreas } from './areas.js';
import { withoutKeyword } from './dialects.js';
import { type Issue, kindOf } from './issue.js';
import { readBuildsOn } from './links.js';
import { codeBlocks, entries, field, filled, parsedBodyOf, section, source, visibleText } from './markdown.js';
import { type NamedPaths, readNamedPaths } from './paths.js';
import { localNumbers } from './references.js';
import { readScenarios, type Scenarios } from './scenarios.js';
import { type Position, positionIn } from './trace-plan.js';
import { isFilled } from './wording.js';

export interface Trace extends Issue {
  story: string;
  /** The names of the scenarios that it builds. */
  claims: string[];
  position?: Position;
  buildsOn: number[];
  areas: string[];
  /** The Gherkin in its own body: a copy of its Feature's, or for an older Task the original. */
  own: Scenarios;
  /** Present for a Task with its own Gherkin, which is wtf's older form of a Trace. */
  task?: { hasContracts: boolean };
  named: NamedPaths;
}

function readClaims(body: readonly Token[]): string[] {
  const tokens = section(body, /^scenario claims?$/i);
  return entries(
    tokens.filter(({ type, raw }) => type === 'list' || (type === 'paragraph' && withoutKeyword(raw) !== raw)),
  )
    .map((entry) =>
      withoutKeyword(entry)
        .replace(/^@S-\d+[ \p{Pd}]*/u, '')
        .replace(/ ?\(sha:\w+\)$/, ''),
    )
    .filter(isFilled);
}

function hasContracts(body: readonly Token[]): boolean {
  const tokens = [/^contracts?\b/i, /^request$/i, /^response$/i].flatMap((name) => section(body, name));
  return [...entries(tokens), ...codeBlocks(tokens).map(({ text }) => text)].some(isFilled);
}

/** The Trace that a Feature's child is, if it is one. */
export function readTrace(issue: Issue): Trace | undefined {
  const kind = kindOf(issue);
  if (kind !== 'trace' && kind !== 'task') return undefined;
  const body = parsedBodyOf(issue);
  const own = readScenarios(body);
  const isCopy = body.some(({ type, raw }) => type === 'html' && /synced from/i.test(raw));
  if (kind === 'task' && (own.scenarios.length === 0 || isCopy)) return undefined;
  const story = filled(section(body, kind === 'task' ? /^intent$/i : /^(user )?story$/i));
  const spine = section(body, /^spine position$/i);
  return {
    ...issue,
    story,
    claims: kind === 'task' ? own.scenarios.map(({ name }) => name) : readClaims(body),
    position: positionIn((field(spine, 'position') || source(spine)).split(/builds[ -]on/i)[0] ?? ''),
    buildsOn: localNumbers(readBuildsOn(body, issue.repository)),
    areas: readAreas(body),
    own,
    task: kind === 'task' ? { hasContracts: hasContracts(body) } : undefined,
    named: readNamedPaths(body, 'trace'),
  };
}

/** A body's visible text without its copy of the Feature's scenarios. The Feature owns those, and the copy may be stale. */
export function textWithoutCopy(body: string): string {
  return visibleText(body).replace(/<details>\s*<summary>[^<]*synced from[\s\S]*?<\/details>/i, '');
}
