// Rewrites openapi.jsonl for the routes that are served now: npx tsx test/github/rest/extract-openapi.ts
// The description is 400 MB installed, so it goes to a temporary folder. Or pass the path of an api.github.com.json.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, posix } from 'node:path';
import { routes } from './routes/index.js';

const PACKAGE = '@octokit/openapi@24.0.0';
const KEPT = /^(type|enum|required|(min|max)(imum|Length|Items|Properties)|pattern)$/;

type Json = Record<string, unknown>;
type Message = { content?: Record<string, { schema?: Json }>; required?: boolean };
type Operation = { parameters?: Json[]; requestBody?: Message; responses: Record<string, Json> };

function download(): string {
  const folder = mkdtempSync(join(tmpdir(), 'openapi-'));
  try {
    execFileSync('npm', ['install', '--no-save', '--ignore-scripts', '--prefix', folder, PACKAGE], {
      stdio: 'inherit',
    });
    return readFileSync(join(folder, 'node_modules/@octokit/openapi/generated/api.github.com.json'), 'utf8');
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

const description = JSON.parse(process.argv[2] ? readFileSync(process.argv[2], 'utf8') : download()) as {
  paths: Record<string, Record<string, Operation>>;
  components: Record<string, Record<string, Json>>;
};
const schemas = new Map<string, Json>();

function dereference(value: Json): Json {
  if (typeof value.$ref !== 'string') return value;
  const [, , section = '', name = ''] = value.$ref.split('/');
  const target = description.components[section]?.[name];
  if (!target) throw new Error(`${value.$ref} is not in the description.`);
  return target;
}

/** OpenAPI 3.0 to plain JSON Schema. Many of GitHub's `oneOf` alternatives overlap, so they become `anyOf`. */
function convert(source: Json): Json {
  const schema: Json = {};
  if (typeof source.$ref === 'string') {
    const name = posix.basename(source.$ref);
    if (!schemas.has(name)) schemas.set(name, {}).set(name, convert(dereference(source)));
    schema.$ref = name;
  }
  for (const [key, value] of Object.entries(source)) {
    if (KEPT.test(key) || (key === 'format' && value === 'date-time')) schema[key] = value;
    if (key === 'items' || key === 'additionalProperties')
      schema[key] = typeof value === 'object' ? convert(value as Json) : value;
    if (/^(all|any|one)Of$/.test(key)) schema[key.replace('one', 'any')] = (value as Json[]).map(convert);
    if (key === 'properties') {
      schema[key] = Object.fromEntries(
        Object.entries(value as Record<string, Json>).map(([name, inner]) => [name, convert(inner)]),
      );
    }
  }
  if (!source.nullable) return schema;
  const simple = schema.type && !schema.enum && !schema.anyOf && !schema.allOf;
  return simple ? { ...schema, type: [schema.type, 'null'] } : { anyOf: [schema, { type: 'null' }] };
}

function bodyOf(message: Message | undefined): Json | null {
  const schema = message?.content?.['application/json']?.schema;
  return schema ? convert(schema) : null;
}

function extract(route: string) {
  const [method, path] = route.split(' ') as [string, string];
  const operation = description.paths[path]?.[method.toLowerCase()];
  if (!operation) throw new Error(`${route} is not in the description.`);
  const { parameters = [], requestBody, responses } = operation;
  const query = parameters.map(dereference).filter((parameter) => parameter.in === 'query');
  const successes = Object.entries(responses).filter(([status]) => Number(status) < 300 || status === '302');
  return {
    route,
    query: Object.fromEntries(query.map(({ name, schema }) => [name as string, convert(schema as Json)])),
    body: bodyOf(requestBody),
    responses: Object.fromEntries(successes.map(([status, response]) => [status, bodyOf(dereference(response))])),
  };
}

const operations = routes
  .map(({ name }) => name)
  .sort()
  .map(extract);
const lines = [
  {
    credit: `Extracted from GitHub's REST API description, as published in ${PACKAGE}. MIT licence; copyright GitHub and the Octokit contributors.`,
  },
  ...operations,
  ...[...schemas.keys()].sort().map((name) => ({ name, schema: schemas.get(name) })),
];
writeFileSync(new URL('openapi.jsonl', import.meta.url), lines.map((line) => `${JSON.stringify(line)}\n`).join(''));
console.log(`Wrote ${operations.length} routes and ${schemas.size} schemas.`);
