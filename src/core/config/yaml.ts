import { Lexer, LineCounter, parseDocument, Parser, type SchemaOptions } from 'yaml';
import { explain } from '../failure.js';
import { MAX_DEPTH } from '../schema.js';

/** Deep nesting overflows the parser, and slowly, so this stops on the way in. Its stack also holds the document and a scalar. */
export function nestsTooDeep(text: string): boolean {
  const parser = new Parser();
  for (const lexeme of new Lexer().lex(text)) {
    Array.from(parser.next(lexeme));
    if (parser.stack.length > MAX_DEPTH + 2) return true;
  }
  return false;
}

/** Another tool's YAML, or why it is none. Aliases stay shared, so their number costs nothing. */
export function readYaml(text: string, options?: SchemaOptions): { value?: unknown; error?: string } {
  if (nestsTooDeep(text)) return { error: `It is nested more than ${MAX_DEPTH} levels deep` };
  try {
    const lineCounter = new LineCounter();
    // A pretty error copies its whole line, and one long line may hold thousands.
    const document = parseDocument(text, { ...options, lineCounter, prettyErrors: false, logLevel: 'error' });
    const [error] = document.errors;
    if (!error) return { value: document.toJS({ maxAliasCount: -1 }) };
    const { line, col } = lineCounter.linePos(error.pos[0]);
    return { error: `${error.message} at line ${line}, column ${col}` };
  } catch (error) {
    // An alias with no anchor is found only once the document is used.
    return { error: explain(error) };
  }
}
