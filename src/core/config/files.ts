import JSON5 from 'json5';
import { parse } from 'yaml';
import { explain, Failure } from '../failure.js';
import { checkDepth, tooDeep } from '../schema.js';
import { nestsTooDeep } from './yaml.js';

/**
 * Reads a file as editors save it. JSON is read as JSON5, so that a byte-order mark, a comment or a trailing comma
 * changes nothing.
 */
export function parseFile(text: string, file: string, syntax: 'json' | 'yaml'): unknown {
  if (text.includes('\0')) throw new Failure('input', `${file} is UTF-16, or not text.`, 'Save it as UTF-8.');
  if (syntax === 'yaml' && nestsTooDeep(text)) throw tooDeep(file);
  let value: unknown;
  try {
    value = syntax === 'json' ? JSON5.parse(text) : parse(text, { logLevel: 'error' });
  } catch (error) {
    const cause = explain(error)
      .replace('JSON5: ', '')
      .replace(/ at (\d+):(\d+)$/, ' at line $1, column $2')
      .replace(/:?\n.*/s, '');
    const hint = /[“”‘’]/.test(cause) ? 'Use straight quotes. ' : '';
    throw new Failure(
      'input',
      `${file} is not valid ${syntax.toUpperCase()}: ${cause}.`,
      `${hint}Correct it on the default branch.`,
    );
  }
  checkDepth(value, file);
  return value;
}
