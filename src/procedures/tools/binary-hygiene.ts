import type { FromSchema } from 'json-schema-to-ts';
import { DEFAULT_HYGIENE, MEGABYTE, type Unwanted } from '../../core/audits/binaries.js';
import { count } from '../../core/text.js';
import { paragraphs } from '../../report/fit.js';
import { bullets } from '../../report/waits.js';
import { binaryProblems, fileText, readUnwanted, REMEDIES } from '../checks/binaries.js';
import type { Tool } from '../tool.js';

const KEY = 'binary-hygiene';
const MOST_LISTED = 50;

const args = {
  type: 'object',
  additionalProperties: false,
  properties: {
    max_mb: {
      type: 'number',
      minimum: 0.01,
      default: DEFAULT_HYGIENE.maxBytes / MEGABYTE,
      description: 'A larger file of any kind is oversized.',
    },
    allow: {
      type: 'array',
      items: { type: 'string', minLength: 1 },
      default: [],
      description: 'Globs of files that are meant to be there.',
    },
  },
} as const;

function bodyOf(unwanted: readonly Unwanted[]): string {
  const sections = Object.entries(REMEDIES).flatMap(([kind, { noun, fix }]) => {
    const files = unwanted.filter((file) => file.kind === kind);
    const rest = files.length > MOST_LISTED ? [`and ${count(files.length - MOST_LISTED, 'smaller one')}`] : [];
    const lines = [...files.slice(0, MOST_LISTED).map(fileText), ...rest];
    return files.length > 0 ? [`## ${count(files.length, noun)}`, fix, bullets(lines)] : [];
  });
  return paragraphs(...sections, "To keep some, name them in the `allow` argument of this procedure's step.");
}

export const binaryHygiene: Tool<FromSchema<typeof args>> = {
  name: 'plate_audit_binaries',
  description: 'Lists tracked binaries and oversized files in one issue.',
  risk: 'low',
  audit: true,
  args,
  async run(context, { max_mb: megabytes, allow }) {
    const hygiene = { maxBytes: megabytes * MEGABYTE, allow };
    const { unwanted, files, unopened } = await readUnwanted(context, context.repository.target, hygiene);
    const limit = unopened > 0 ? [`${count(unopened, 'small file')} of unknown kind went by name and size alone.`] : [];
    if (unwanted.length === 0)
      return { report: [`Of ${count(files, 'file')}, none is a stray binary or oversized.`, ...limit], cleared: [KEY] };
    const title = '[Audit]: Git tracks binaries or oversized files';
    const paths = unwanted.map(({ path }) => path);
    return {
      report: [...binaryProblems(unwanted).map(({ message }) => message), ...limit],
      findings: [{ key: KEY, title, labels: ['Audit'], body: bodyOf(unwanted), edition: paths.sort().join() }],
    };
  },
};
