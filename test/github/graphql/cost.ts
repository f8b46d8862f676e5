import {
  assertObjectType,
  getArgumentValues,
  getDirectiveValues,
  getNamedType,
  GraphQLIncludeDirective,
  GraphQLSkipDirective,
  isObjectType,
  Kind,
} from 'graphql';
import type {
  DocumentNode,
  FieldNode,
  GraphQLNamedType,
  GraphQLObjectType,
  GraphQLSchema,
  OperationDefinitionNode,
  SelectionSetNode,
  VariableValues,
} from 'graphql';
import { Refusal } from '../model/refusal.js';

const NODE_LIMIT = 500_000;

interface Query {
  schema: GraphQLSchema;
  document: DocumentNode;
  operation: OperationDefinitionNode;
  variables: VariableValues;
}

/**
 * Prices a query as GitHub does, before running it: as if every page were full. Refuses one that breaks the paging
 * rules or the node limit. `visit` sees each field, even those that no data will reach.
 */
export function price({ schema, document, operation, variables }: Query, visit: (type: string, field: string) => void) {
  const fragments = new Map(
    document.definitions.flatMap((node) => (node.kind === Kind.FRAGMENT_DEFINITION ? [[node.name.value, node]] : [])),
  );
  let [fetches, nodes] = [0, 0];

  function* fieldsOf(
    type: GraphQLNamedType,
    set: SelectionSetNode | undefined,
  ): Generator<[GraphQLNamedType, FieldNode]> {
    for (const selection of set?.selections ?? []) {
      if (getDirectiveValues(GraphQLSkipDirective, selection, variables)?.if === true) continue;
      if (getDirectiveValues(GraphQLIncludeDirective, selection, variables)?.if === false) continue;
      if (selection.kind === Kind.FIELD) {
        if (!selection.name.value.startsWith('__')) yield [type, selection];
      } else {
        const fragment = selection.kind === Kind.INLINE_FRAGMENT ? selection : fragments.get(selection.name.value);
        yield* fieldsOf(schema.getType(fragment?.typeCondition?.name.value ?? '') ?? type, fragment?.selectionSet);
      }
    }
  }

  function walk(parent: GraphQLNamedType, set: SelectionSetNode | undefined, repeats: number): void {
    for (const [owner, node] of fieldsOf(parent, set)) {
      const field = (owner as GraphQLObjectType).getFields()[node.name.value];
      if (!field) continue;
      const type = getNamedType(field.type);
      if (isObjectType(owner)) visit(owner.name, field.name);
      let size = 1;
      if (type.name.endsWith('Connection')) {
        const lists = [...fieldsOf(type, node.selectionSet)].some(([, { name }]) =>
          ['nodes', 'edges'].includes(name.value),
        );
        size = pageSize(field.name, getArgumentValues(field, node, variables), lists);
        fetches += repeats;
        nodes += repeats * size;
      }
      walk(type, node.selectionSet, repeats * size);
    }
  }

  walk(assertObjectType(schema.getRootType(operation.operation)), operation.selectionSet, 1);
  if (nodes > NODE_LIMIT) {
    const count = nodes.toLocaleString('en-US');
    refuse(
      'MAX_NODE_LIMIT_EXCEEDED',
      `This query requests up to ${count} possible nodes which exceeds the maximum limit of 500,000.`,
    );
  }
  return { points: Math.max(1, Math.round(fetches / 100)), nodes };
}

function refuse(type: string, message: string): never {
  throw new Refusal(422, message, { type });
}

function pageSize(name: string, args: Record<string, unknown>, lists: boolean): number {
  const [key, both] = ['first', 'last'].filter((bound) => typeof args[bound] === 'number');
  if (both)
    refuse(
      'INVALID_PAGINATION',
      `Passing both \`first\` and \`last\` to paginate the \`${name}\` connection is not supported.`,
    );
  if (!key && lists) {
    refuse(
      'MISSING_PAGINATION_BOUNDARIES',
      `You must provide a \`first\` or \`last\` value to properly paginate the \`${name}\` connection.`,
    );
  }
  const size = key ? (args[key] as number) : 0;
  if (size < 0) refuse('INVALID_PAGINATION', `\`${key}\` on the \`${name}\` connection cannot be less than zero.`);
  if (size > 100) {
    refuse(
      'EXCESSIVE_PAGINATION',
      `Requesting ${size} records on the \`${name}\` connection exceeds the \`${key}\` limit of 100 records.`,
    );
  }
  return size;
}
