import { asList, type Trigger } from './workflows.js';

/** Not a shell's globs: `?` and `+` apply to the character before them, as in a regular expression. */
function toRegExp(pattern: string): RegExp {
  const tokens: Record<string, string> = { '**/': '(?:.*/)?', '**': '.*', '*': '[^/]*' };
  const source = pattern.replace(
    /\\.|\*\*\/|\*\*|\*|[.^$(){}|]/g,
    (token) => tokens[token] ?? (token.length > 1 ? token : `\\${token}`),
  );
  return new RegExp(`^${source}$`);
}

/** The last pattern that matches decides. */
function selects(patterns: string[], value: string): boolean {
  const last = patterns.findLast((pattern) => toRegExp(pattern.replace(/^!/, '')).test(value));
  return last !== undefined && !last.startsWith('!');
}

export const hasFilter = (trigger: Trigger, key: string) => key in trigger || `${key}-ignore` in trigger;

/** Whether any value gets through the trigger's `branches`, `tags` or `paths`, or their `-ignore` forms. */
export function passes(trigger: Trigger, key: 'branches' | 'tags' | 'paths', values: () => string[]): boolean {
  if (key in trigger) return values().some((value) => selects(asList(trigger[key]), value));
  return !hasFilter(trigger, key) || values().some((value) => !selects(asList(trigger[`${key}-ignore`]), value));
}
