import { Ajv, type ErrorObject, type SchemaObject, type ValidateFunction } from 'ajv';
import { Failure } from './failure.js';
import { quote } from './text.js';

const ajv = new Ajv({
  useDefaults: true,
  verbose: true,
  allowUnionTypes: true,
  meta: false,
  validateSchema: false,
});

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
    if (validate(value)) return value;
    const [problem, choices] = describe(validate.errors?.at(-1) as ErrorObject);
    throw new Failure('input', `${source}: ${problem}.`, `Allowed: ${choices}.`);
  };
}
