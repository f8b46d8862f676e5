// Evaluates workflow expressions with GitHub's own evaluator.
import { data, Evaluator, Lexer, Parser } from '@actions/expressions';

export type Contexts = Record<string, unknown>;

const EXPRESSION = /\$\{\{(.*?)\}\}/gs;

function evaluate(expression: string, contexts: Contexts): data.ExpressionData {
  const tree = new Parser(new Lexer(expression).lex().tokens, Object.keys(contexts), []).parse();
  return new Evaluator(tree, JSON.parse(JSON.stringify(contexts), data.reviver)).evaluate();
}

/** Whether a job's `if` lets it run. Status functions such as always() are not known here. */
export function holds(condition: string | undefined, contexts: Contexts): boolean {
  return evaluate(`!!(${condition ?? true})`, contexts).coerceString() === 'true';
}

export function interpolate(text: string, contexts: Contexts): string {
  return text.replace(EXPRESSION, (_, expression: string) => evaluate(expression, contexts).coerceString());
}
