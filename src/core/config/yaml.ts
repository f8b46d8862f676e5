import { parseDocument, type SchemaOptions } from 'yaml';
import { explain } from '../failure.js';

/** Another tool's YAML, or why it is none. Aliases stay shared, so their number costs nothing. */
export function readYaml(text: string, options?: SchemaOptions): { value?: unknown; error?: string } {
  try {
    const document = parseDocument(text, { ...options, logLevel: 'error' });
    const [error] = document.errors;
    return error ? { error: error.message.replace(/:\n[\s\S]*/, '') } : { value: document.toJS({ maxAliasCount: -1 }) };
  } catch (error) {
    // An alias with no anchor is found only once the document is used.
    return { error: explain(error) };
  }
}
