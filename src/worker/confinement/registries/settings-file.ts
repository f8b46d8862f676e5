import { Failure } from '../../../core/failure.js';
import { textOf } from '../machine.js';

/** The settings in a package manager's config file, which may be missing. */
export function readSettings<T>(file: string, parse: (text: string) => unknown): Partial<T> {
  try {
    return parse(textOf(file)) ?? {};
  } catch {
    // Parsers quote the lines around a fault, and those may hold a token.
    throw new Failure('input', `Cannot parse "${file}" to learn the machine's registries.`, 'Correct that file.');
  }
}
