import type { FromSchema } from 'json-schema-to-ts';
import { type Cadence, parseCadence } from '../cadence/cadence.js';
import { parseFile } from '../config/files.js';
import { explain, Failure } from '../failure.js';
import { PROCEDURES_FOLDER } from '../places.js';
import { fileReader } from '../schema.js';
import { quote } from '../text.js';
import { procedureSchema } from './schema.js';
import { refuseBareStar, refuseCutText } from './slips.js';

const MAX_FILES = 50;
const MAX_CHARACTERS = 64_000;

type Definition = FromSchema<typeof procedureSchema>;

export interface Procedure extends Omit<Definition, 'cadence' | 'timezone' | 'steps'> {
  /** Its file's path, or `built-in`. */
  source: string;
  cadence: Cadence;
  steps: { tool: string; args: object; applies: boolean }[];
}

/** A file that cannot be used. It still replaces the built-in that it names. */
export interface Broken {
  id: string;
  source: string;
  problem: string;
}

export interface Catalog {
  procedures: Procedure[];
  broken: Broken[];
}

/** A file in the procedures folder. It has no text if it is binary or very large. */
export interface ProcedureFile {
  name: string;
  text?: string;
}

const readDefinition = fileReader<Definition>(procedureSchema);

function procedureOf(value: unknown, source: string): Procedure {
  const where = quote(source);
  const { id, cadence, timezone, steps, ...rest } = readDefinition(value, where);
  return {
    ...rest,
    id: id.toLowerCase(),
    source,
    cadence: parseCadence(cadence, timezone, where),
    steps: steps.map(({ tool, action, args, apply_if_risk_ok: applies }, index) => {
      const named = tool ?? action;
      if (named !== undefined && !(tool && action)) return { tool: named, args: args ?? {}, applies };
      throw new Failure('input', `${where}: step ${index + 1} must have one of \`tool\` and \`action\`.`);
    }),
  };
}

function parse({ name, text }: ProcedureFile, where: string): unknown {
  if (text === undefined || text.length > MAX_CHARACTERS)
    throw new Failure('input', `${where} cannot be read.`, 'It must be a UTF-8 text file of at most 64 KB.');
  if (!/\.ya?ml$/i.test(name)) return parseFile(text, where, 'json');
  refuseBareStar(text, where);
  const value = parseFile(text, where, 'yaml');
  refuseCutText(text, where);
  return value;
}

/** The id that a file which cannot be used was most likely meant to have: a built-in's, if it names one. */
function likelyId({ name, text = '' }: ProcedureFile, builtIns: readonly { id: string }[]): string {
  const written = [
    ...text.slice(0, MAX_CHARACTERS).matchAll(/(?:^|[{,])([ \t\uFEFF]{0,40})["'“]?id["'”]? ?: ?["'“]?([\w-]{1,64})/gm),
  ];
  const outermost = written.toSorted((a, b) => (a[1] ?? '').length - (b[1] ?? '').length)[0]?.[2]?.toLowerCase();
  const stem = name.replace(/\.\w+$/, '').toLowerCase();
  const bare = (id = ''): string => id.replace(/[-_]/g, '');
  const [meant] = [outermost, stem].flatMap((id) => builtIns.filter((one) => bare(one.id) === bare(id)));
  return meant?.id ?? outermost ?? stem;
}

function readFile(file: ProcedureFile, index: number, builtIns: readonly { id: string }[]): Procedure | Broken {
  const source = `${PROCEDURES_FOLDER}/${file.name}`;
  try {
    if (index >= MAX_FILES)
      throw new Failure('input', `${quote(source)} is past the limit of ${MAX_FILES} procedures.`);
    const value = parse(file, quote(source));
    const own = procedureOf(value, source);
    if (Object.hasOwn(value as object, 'steps')) return own;
    // With no steps of its own, a file adjusts a built-in. A slip in its id must not leave that one running.
    const base = builtIns.find((one) => one.id === own.id);
    if (base) return procedureOf({ ...base, ...(value as object) }, source);
    const meant = likelyId(file, builtIns);
    if (!builtIns.some((one) => one.id === meant)) return own;
    throw new Failure(
      'input',
      `${quote(source)} has no steps, and no built-in has the id \`${own.id}\`.`,
      `To adjust \`${meant}\`, give it that id.`,
    );
  } catch (error) {
    return { id: likelyId(file, builtIns), source, problem: explain(error) };
  }
}

/** The built-ins and the user's procedures, which replace them by id. */
export function readCatalog(builtIns: readonly { id: string }[], files: readonly ProcedureFile[]): Catalog {
  const read = files
    .filter(({ name }) => /(?<!\.schema)\.(json[5c]?|ya?ml)$/i.test(name))
    .map((file, index) => readFile(file, index, builtIns));
  const own = read.map((one): Procedure | Broken => {
    const twin = read.find((other) => other !== one && other.id === one.id);
    if (!twin || 'problem' in one) return one;
    return {
      id: one.id,
      source: one.source,
      problem: `${quote(one.source)} has the same id as ${quote(twin.source)}.`,
    };
  });
  const kept = builtIns.filter(({ id }) => !own.some((one) => one.id === id));
  return {
    procedures: [...kept.map((value) => procedureOf(value, 'built-in')), ...own.filter((one) => 'cadence' in one)],
    broken: own.filter((one) => 'problem' in one),
  };
}
