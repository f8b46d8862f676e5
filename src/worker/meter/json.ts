import { MAX_DEPTH } from '../../core/schema.js';

/** Readers for JSON from agents and providers. Each gives an empty value for anything of the wrong shape. */
export type Json = Record<string, unknown>;

export const isObject = (value: unknown): value is Json =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export const objectOf = (value: unknown): Json => (isObject(value) ? value : {});

/** Some APIs take one object where they document a list, so a lone object counts as a list of one. */
export const objectsOf = (value: unknown): Json[] => [value].flat(MAX_DEPTH).filter(isObject);

export const textOf = (value: unknown): string => (typeof value === 'string' ? value : '');

export const isCount = (value: unknown): value is number => Number.isSafeInteger(value) && (value as number) >= 0;

export const countOf = (value: unknown): number => (isCount(value) ? value : 0);

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Whether two values would be written as the same JSON. Writing a long conversation out takes many times as long. */
export function same(one: unknown, other: unknown): boolean {
  if (typeof one !== 'object' || typeof other !== 'object' || !one || !other) return one === other;
  const [keys, others] = [Object.keys(one), Object.keys(other)];
  return (
    Array.isArray(one) === Array.isArray(other) &&
    keys.length === others.length &&
    keys.every((key, at) => key === others[at] && same((one as Json)[key], (other as Json)[key]))
  );
}
