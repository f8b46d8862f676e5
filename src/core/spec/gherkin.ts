import { AstBuilder, GherkinClassicTokenMatcher, Parser } from '@cucumber/gherkin';
import { type Language, respell, splitKeyword } from './dialects.js';

/** A Scenario, an Outline with its Examples, or a Background. */
export interface Part {
  name: string;
  /** Its lines as written, from its tags on. */
  text: string;
  /** Its lines below the first, without tags and comments. */
  body: string[];
  /** The Backgrounds that apply to it. */
  background: string;
}

type Children = NonNullable<ReturnType<Parser<unknown>['parse']>['feature']>['children'];

/** The parser looks ahead from every tag line, which is quadratic in a run of them. */
const MAX_TAG_RUN = 20;

export function joinParts(first: string, second: string): string {
  return first && second ? `${first}\n\n${second}` : first || second;
}

function isContent(line: string): boolean {
  return /^[^#@]/.test(line.trim());
}

/** The line that each part starts on, in order. */
function startsOf(siblings: Children): number[] {
  return siblings.flatMap(({ background, scenario, rule }) => [
    ((scenario ?? rule)?.tags[0] ?? background ?? scenario ?? rule)?.location.line ?? 0,
    ...startsOf(rule?.children ?? []),
  ]);
}

/** Blanks the comments, and the tags that follow too many others. Line numbers stay as they are. */
function forParser(lines: readonly string[]): string[] {
  let tags = 0;
  return lines.map((line) => {
    const first = line.trimStart().charAt(0);
    if (first && first !== '#') tags = first === '@' ? tags + 1 : 0;
    return first === '#' || tags > MAX_TAG_RUN ? '' : line;
  });
}

/** A block's scenarios, and the Background of its top level. It needs no `Feature:` line. Throws the parser's complaint. */
export function parseGherkin(block: readonly string[], language: Language): { parts: Part[]; background: string } {
  const { feature: featureWords } = language.words;
  const [first] = splitKeyword(block.find(isContent) ?? '');
  const headed = featureWords.some((word) => word.toLowerCase() === first);
  const lines = headed ? block : [`${featureWords[0] ?? ''}:`, ...block];
  const parser = new Parser(new AstBuilder(() => ''), new GherkinClassicTokenMatcher(language.code));
  parser.stopAtFirstError = true;
  const children = parser.parse(forParser(respell(lines, language)).join('\n')).feature?.children ?? [];
  const starts = startsOf(children);
  const ends = new Map(starts.map((start, index) => [start, (starts[index + 1] ?? Infinity) - 1]));
  const cut = (start: number, from: number = start): string[] => lines.slice(from - 1, ends.get(start));
  const backgroundOf = (siblings: Children): string =>
    siblings
      .flatMap(({ background }) => (background ? cut(background.location.line) : []))
      .join('\n')
      .trimEnd();
  const collect = (siblings: Children, inherited: string): Part[] => {
    const background = joinParts(inherited, backgroundOf(siblings));
    return siblings.flatMap(({ rule, scenario }) => {
      if (!scenario) return collect(rule?.children ?? [], background);
      const start = (scenario.tags[0] ?? scenario).location.line;
      const body = cut(start, scenario.location.line + 1).filter(isContent);
      return { name: scenario.name, text: cut(start).join('\n').trimEnd(), body, background };
    });
  };
  return { parts: collect(children, ''), background: backgroundOf(children) };
}
