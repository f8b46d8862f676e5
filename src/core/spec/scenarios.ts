import { AstBuilder, GherkinClassicTokenMatcher, Parser } from '@cucumber/gherkin';
import type { Token } from 'marked';
import { explain } from '../failure.js';
import { codeBlocks } from './markdown.js';

export interface Scenario {
  name: string;
  /** Its Gherkin as written, after any Background that applies to it. */
  text: string;
}

/** Names match whatever their case, spacing and kind of quotes or dashes. */
export function nameKey(name: string): string {
  return name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/["'`‘’“”]/g, '')
    .replace(/[\s\p{Pd}]+/gu, ' ')
    .replace(/\.$/, '')
    .trim();
}

function parseBlock(block: string): Scenario[] {
  const text = /^\s*Feature:/m.test(block) ? block : `Feature:\n${block}`;
  const { feature } = new Parser(new AstBuilder(() => ''), new GherkinClassicTokenMatcher()).parse(text);
  const lines = text.split('\n');
  const children = feature?.children ?? [];
  const startsOf = (siblings: typeof children): number[] =>
    siblings.flatMap(({ background, scenario, rule }) => [
      (background ?? scenario ?? rule)?.location.line ?? 0,
      ...startsOf(rule?.children ?? []),
    ]);
  const starts = startsOf(children);
  const cut = (line: number): string =>
    lines
      .slice(line - 1, (starts.find((start) => start > line) ?? Infinity) - 1)
      .join('\n')
      .trimEnd();
  const collect = (siblings: typeof children, inherited: string[]): Scenario[] => {
    const backgrounds = [
      ...inherited,
      ...siblings.flatMap(({ background }) => (background ? cut(background.location.line) : [])),
    ];
    return siblings.flatMap(({ rule, scenario }) => {
      if (rule) return collect(rule.children, backgrounds);
      return scenario ? { name: scenario.name, text: [...backgrounds, cut(scenario.location.line)].join('\n\n') } : [];
    });
  };
  return collect(children, []);
}

/** The scenarios of every Gherkin block in a body, and the parser's complaint about each block that it cannot read. */
export function readScenarios(tokens: Token[]): { scenarios: Scenario[]; gherkinErrors: string[] } {
  const scenarios: Scenario[] = [];
  const gherkinErrors: string[] = [];
  for (const { language, text } of codeBlocks(tokens)) {
    if (!['gherkin', 'feature', 'cucumber'].includes(language) && (language || !/^\s*Scenario/m.test(text))) continue;
    try {
      scenarios.push(...parseBlock(text));
    } catch (error) {
      gherkinErrors.push(/got '(.*)'/.exec(explain(error))?.[1] ?? explain(error));
    }
  }
  return { scenarios, gherkinErrors };
}
