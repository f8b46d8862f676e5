import JSON5 from 'json5';
import { explain } from '../failure.js';
import { oneLine, quote } from '../text.js';

const FRAGMENT_FOLDER = '.agentic/releases/unreleased/';

/** One unreleased change, as PLATE records it. */
export interface Fragment {
  path: string;
  slug?: string;
  summary?: string;
  breaking: boolean;
  /** Clauses, in which other people's text is already quoted. */
  faults: string[];
}

const REQUIRED = [
  'slug',
  'change_type',
  'surface',
  'summary',
  'migration_impact',
  'migration_guidance',
  'agent_notes',
] as const;

export function isFragment(path: string): boolean {
  const name = path.slice(FRAGMENT_FOLDER.length);
  return path.startsWith(FRAGMENT_FOLDER) && /^[^/.][^/]*\.(json|md)$/i.test(name) && !/^readme\./i.test(name);
}

function isText(value: unknown): boolean {
  return typeof value === 'string' || (Array.isArray(value) && value.every((one) => typeof one === 'string'));
}

/** `text` is undefined for a file that is not text. Markdown fragments have no required form. */
export function readFragment(path: string, text: string | undefined): Fragment {
  const faulty = (...faults: string[]): Fragment => ({ path, breaking: false, faults });
  if (text === undefined) return faulty('is not a UTF-8 text file of less than 500 KB');
  if (/\.md$/i.test(path)) return faulty();
  let value: unknown;
  try {
    value = JSON5.parse(text);
  } catch (error) {
    return faulty(`is not valid JSON (${quote(explain(error).replace('JSON5: ', ''))})`);
  }
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return faulty('is not a JSON object');
  const fields = value as Record<string, unknown>;
  const word = (key: string): string | undefined =>
    (typeof fields[key] === 'string' && oneLine(fields[key])) || undefined;
  const absent = REQUIRED.filter((key) =>
    ['slug', 'change_type', 'summary'].includes(key) ? !word(key) : !isText(fields[key]),
  );
  const slug = word('slug');
  return {
    path,
    slug,
    summary: word('summary'),
    breaking: fields.breaking === true || word('change_type')?.toLowerCase() === 'breaking',
    faults: [
      ...(absent.length > 0 ? [`lacks text for ${absent.map((key) => `\`${key}\``).join(', ')}`] : []),
      ...(slug && !/^[a-z\d]+([-.][a-z\d]+)*$/.test(slug) ? [`has the slug ${quote(slug)}, not in kebab-case`] : []),
    ],
  };
}

/** Adds the fault of a slug that an earlier fragment has. */
export function withClashes(fragments: readonly Fragment[]): Fragment[] {
  return fragments.map((fragment) => {
    const first = fragment.slug === undefined ? fragment : fragments.find(({ slug }) => slug === fragment.slug);
    if (!first || first === fragment) return fragment;
    return { ...fragment, faults: [...fragment.faults, `has the same slug as ${quote(first.path)}`] };
  });
}
