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
