import { readFileSync } from 'node:fs';
import { Ajv, type SchemaObject } from 'ajv';
import { Refusal } from '../model/refusal.js';

export interface Contract {
  route: string;
  query: Record<string, SchemaObject>;
  body: SchemaObject | null;
  responses: Record<string, SchemaObject | null>;
}

const ajv = new Ajv({
  strict: false,
  validateSchema: false,
  inlineRefs: false,
  code: { optimize: false },
  formats: { 'date-time': /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)$/ },
});
const contracts = new Map<string, Contract>();

for (const line of readFileSync(new URL('openapi.jsonl', import.meta.url), 'utf8')
  .trim()
  .split('\n')) {
  const entry = JSON.parse(line) as Contract | { name: string; schema: SchemaObject } | { credit: string };
  if ('route' in entry) contracts.set(entry.route, entry);
  // The description wants an installation's account to be a user and an enterprise at once. It is one of them.
  if ('schema' in entry && entry.name === 'installation') entry.schema.properties.account = { $ref: 'simple-user' };
  if ('schema' in entry) ajv.addSchema(entry.schema, entry.name);
}

export function contractOf(route: string): Contract {
  const contract = contracts.get(route);
  if (!contract) throw new Error(`${route} is not in openapi.jsonl. Run: npx tsx test/github/rest/extract-openapi.ts`);
  return contract;
}

const violation = (schema: SchemaObject, value: unknown, dataVar: string) =>
  ajv.validate(schema, value) ? undefined : ajv.errorsText(ajv.errors, { dataVar });

function checkRequest(schema: SchemaObject, value: unknown, name: string): void {
  const why = violation(schema, value, name);
  if (why) throw new Refusal(422, `Invalid request.\n\n${why}`);
}

/** Parameters that the description does not list are ignored, as on GitHub. */
export function readQuery(contract: Contract, parameters: URLSearchParams): Record<string, unknown> {
  const query: Record<string, unknown> = {};
  for (const [name, text] of parameters) {
    const schema = Object.hasOwn(contract.query, name) && contract.query[name];
    if (!schema) continue;
    query[name] = schema.type === 'integer' ? Number(text) : schema.type === 'boolean' ? text === 'true' : text;
    checkRequest(schema, query[name], name);
  }
  return query;
}

export function readBody(contract: Contract, sent: unknown): unknown {
  // The label routes also take a bare array, which the description leaves out.
  const body = Array.isArray(sent) && contract.route.endsWith('/labels') ? { labels: sent } : (sent ?? {});
  if (contract.body) checkRequest(contract.body, body, 'body');
  return body;
}

/** A failure here is a fault in this server. */
export function checkReply(contract: Contract, status: number, body: unknown): void {
  const schema = contract.responses[status];
  const why = schema === undefined ? `status ${status} is not listed` : schema && violation(schema, body, 'reply');
  if (why) throw new Error(`The reply to ${contract.route} breaks GitHub's description: ${why}`);
}
