import { markerKey } from '../markers.js';
import { readAims } from '../spec/tree.js';
import type { DraftWrite } from './record.js';
import { withoutStubNote } from './stubs.js';

const BEGIN = '<!-- plate:drafted -->';

/**
 * An existing Epic's body with the drafted sections that it lacks. They go above its own text, which is left as it is,
 * because a reader takes the first heading of a name, and a template leaves empty ones.
 */
export function withDrafted(body: string, parts: Extract<DraftWrite, { kind: 'adoptEpic' }>): string {
  if (body.includes(BEGIN)) return body;
  const { goal, boundedContext } = readAims({ body });
  const sections = [goal ? '' : parts.goal, boundedContext ? '' : parts.boundedContext, parts.breakdown];
  const [, head = '', own = body] = (markerKey(body) && /^(.*\r?\n)([\s\S]*)$/.exec(body)) || [];
  const rest = own.trim() ? ['## The idea', withoutStubNote(own)] : [];
  return head + [BEGIN, ...sections.filter(Boolean), ...rest].join('\n\n');
}
