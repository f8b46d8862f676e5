import { Ajv, type ErrorObject, type SchemaObject, type ValidateFunction } from 'ajv';
import { Failure } from './failure.js';
import { quote } from './text.js';

const SETTINGS = { useDefaults: true, verbose: true, allowUnionTypes: true, meta: false, validateSchema: false };
const ajv = new Ajv(SETTINGS);
const thorough = new Ajv({ ...SETTINGS, allErrors: true });
const ERRORS_SHOWN = 10;
export const MAX_DEPTH = 64;

const TYPE_NAMES: Record<string, string> = {
  string: 'text',
  integer: 'a whole number',
  number: 'a number',
  boolean: 'true or false',
  array: 'a list',
  object: 'an object',
  null: 'null',
};

type Reader<T> = (value: unknown, source: string) => T;

interface Described {
  title?: string;
  enum?: unknown[];
  const?: unknown;
  type?: string | string[];
  minimum?: number;
  maximum?: number;
  minLength?: number;
  properties?: Record<string, Described>;
  items?: Described;
  anyOf?: Described[];
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function tooDeep(source: string): Failure {
  return new Failure('input', `${source} is nested more than ${MAX_DEPTH} levels deep.`);
}

/** Whatever walks a value recurses. A YAML alias can even make one that holds itself. */
export function checkDepth(value: unknown, source: string): void {
  let level = [value];
  for (let depth = 0; level.length > 0; depth++) {
    const holders = [...new Set(level)].filter((part): part is object => typeof part === 'object' && part !== null);
    if (depth === MAX_DEPTH && holders.length > 0) throw tooDeep(source);
    level = holders.flatMap((holder): unknown[] => Object.values(holder));
  }
}

function allowed(schema: Described): string {
  if (schema.title) return schema.title;
  if (schema.enum) return schema.enum.join(', ');
  if ('const' in schema) return JSON.stringify(schema.const);
  const range =
    (schema.minimum === undefined ? '' : ` from ${schema.minimum}`) +
    (schema.maximum === undefined ? '' : ` to ${schema.maximum}`) +
    (schema.minLength ? ' that is not empty' : '');
  return [schema.type ?? []]
    .flat()
    .map((type, index) => `${TYPE_NAMES[type] ?? type}${index === 0 ? range : ''}`)
    .join(', or ');
}

function describe(error: ErrorObject): [problem: string, allowed: string] {
  const schema = error.parentSchema as Described;
  const params = error.params as { additionalProperty?: string; missingProperty?: string };
  const key = (...more: string[]): string => quote([...error.instancePath.split('/').slice(1), ...more].join('.'));
  if (params.additionalProperty !== undefined) {
    return [`${key(params.additionalProperty)} is not a known key`, Object.keys(schema.properties ?? {}).join(', ')];
  }
  if (params.missingProperty !== undefined) {
    return [`${key(params.missingProperty)} is missing`, allowed(schema.properties?.[params.missingProperty] ?? {})];
  }
  return [
    `${error.instancePath ? key() : 'the whole value'} is ${quote(JSON.stringify(error.data), 60)}`,
    allowed(schema),
  ];
}

/**
 * Makes a reader that fills in a schema's defaults, or names the source, the key and what is allowed.
 * A schema's `title`, where it has one, says what is allowed.
 */
export function reader<T>(schema: SchemaObject): Reader<T> {
  let validate: ValidateFunction<T> | undefined;
  return (value, source) => {
    validate ??= ajv.compile<T>(schema);
    checkDepth(value, source);
    if (validate(value)) return value;
    const [problem, choices] = describe(validate.errors?.at(-1) as ErrorObject);
    throw new Failure('input', `${source}: ${problem}.`, `Allowed: ${choices}.`);
  };
}

/** A copy in which each choice is spelt as the schema spells it, whatever its case and the space around it. */
function respelt(value: unknown, schema: Described = {}): unknown {
  const shapes = [schema, ...(schema.anyOf ?? [])];
  if (typeof value === 'string') {
    const choices = shapes.flatMap((shape) => shape.enum ?? []);
    const word = value.trim().toLowerCase();
    return choices.find((choice) => typeof choice === 'string' && choice.toLowerCase() === word) ?? value;
  }
  if (Array.isArray(value)) return value.map((item) => respelt(item, shapes.find(({ items }) => items)?.items));
  if (!isRecord(value)) return value;
  const schemaOf = (key: string): Described | undefined =>
    shapes.find(({ properties }) => properties?.[key])?.properties?.[key];
  return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, respelt(part, schemaOf(key))]));
}

/** A `reader` for what people write: it forgives the case of a choice, and names every error at once. */
export function fileReader<T>(schema: SchemaObject): Reader<T> {
  let validate: ValidateFunction<T> | undefined;
  return (written, source) => {
    validate ??= thorough.compile<T>(schema);
    const value = respelt(written, schema as Described);
    if (validate(value)) return value;
    // An `anyOf` or an `if` fails as a whole and in its branches, and one of the two says it all.
    const errors = (validate.errors ?? []).filter(
      ({ schemaPath, keyword }) => !/\/(anyOf|oneOf)\//.test(schemaPath) && keyword !== 'if',
    );
    const problems = [...new Map(errors.map(describe))];
    const [first] = problems;
    if (first && problems.length === 1) throw new Failure('input', `${source}: ${first[0]}.`, `Allowed: ${first[1]}.`);
    const shown = problems.slice(0, ERRORS_SHOWN).map(([problem, choices]) => `${problem} (allowed: ${choices})`);
    const rest = problems.length - shown.length;
    throw new Failure(
      'input',
      `${source} has ${problems.length} errors: ${shown.join('; ')}${rest > 0 ? `; and ${rest} more` : ''}.`,
    );
  };
}
