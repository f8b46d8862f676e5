import { schema as published } from '@octokit/graphql-schema';
import { buildClientSchema, GraphQLError, GraphQLFloat, isObjectType, parse, validate } from 'graphql';
import type { DocumentNode, GraphQLScalarType, GraphQLSchema, IntrospectionQuery } from 'graphql';

let schema: GraphQLSchema | undefined;

export function githubSchema(): GraphQLSchema {
  if (schema) return schema;
  schema = buildClientSchema(published.json as IntrospectionQuery, { assumeValid: true });
  const objectId = schema.getType('GitObjectID') as GraphQLScalarType;
  objectId.parseValue = (value) => {
    if (typeof value === 'string' && /^[0-9a-f]{40}$/.test(value)) return value;
    throw new GraphQLError(`Could not coerce value ${JSON.stringify(value)} to GitObjectID`);
  };
  objectId.parseLiteral = (node) => objectId.parseValue('value' in node ? node.value : undefined);
  // GitHub returns ids past 32 bits in fields that its schema calls Int.
  for (const type of Object.values(schema.getTypeMap())) {
    const field = isObjectType(type) && type.getFields().databaseId;
    if (field) field.type = GraphQLFloat;
  }
  return schema;
}

interface Parsed {
  document?: DocumentNode;
  errors: readonly GraphQLError[];
}

const parsed = new Map<string, Parsed>();

/** Validation is the slowest step, and a client sends the same few queries again and again. */
export function parseQuery(query: string): Parsed {
  if (parsed.size > 1000) parsed.clear();
  const result = parsed.get(query) ?? parseAndValidate(query);
  parsed.set(query, result);
  return result;
}

function parseAndValidate(query: string): Parsed {
  try {
    const document = parse(query);
    return { document, errors: validate(githubSchema(), document) };
  } catch (error) {
    if (error instanceof GraphQLError) return { errors: [error] };
    throw error;
  }
}
