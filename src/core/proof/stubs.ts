import { languageOf } from './files.js';

/** What a stand-in does when called. A test that expects an error can pass with the first, and fails with the second. */
export type Stub = 'throws' | 'returns';

const captures = (text: string, pattern: RegExp): string[] =>
  [...text.matchAll(pattern)].map((found) => found[1] ?? '');
const listed = (list: string): string[] => list.split(',').flatMap((entry) => /[\w$]+$/.exec(entry.trim()) ?? []);

function javascriptExports(text: string): string[] {
  return [
    ...captures(text, /^export (?:async |abstract )?(?:function\*?|class|const enum|const|let|var|enum) +([\w$]+)/gm),
    ...captures(text, /^export \{([^}]*)\}/gm).flatMap(listed),
    ...captures(text, /^export (default)\b/gm),
  ];
}

function pythonNames(text: string): string[] {
  return [
    ...captures(text, /^(?:async def|def|class) +(\w+)/gm),
    ...captures(text, /^([A-Za-z]\w*) *(?::[^=\n]+)?=/gm),
    ...captures(text, /^from \S+ import +(\([^)]*|.*)/gm).flatMap(listed),
  ];
}

const added = (names: (text: string) => string[], old: string, now: string): string[] => {
  const known = new Set(names(old));
  return [...new Set(names(now))].filter((name) => !known.has(name));
};

function javascriptStubs(path: string, old: string, now: string, stub: Stub): string[] {
  const body = stub === 'throws' ? "throw new Error('not written yet');" : '';
  const typed = /\.[cm]?tsx?$/.test(path) ? ': any' : '';
  const lines = [
    ...added((text) => captures(text, /^(export \* .*)/gm), old, now),
    ...added(javascriptExports, old, now).map(
      (name, index) => `const stub${index}${typed} = function () { ${body} };\nexport { stub${index} as ${name} };`,
    ),
  ];
  // A CommonJS module only has to exist: what it lacks is undefined.
  return lines.length === 0 && !old && now ? ['// Not written yet.'] : lines;
}

function pythonStubs(old: string, now: string, stub: Stub): string[] {
  const body = stub === 'throws' ? 'raise NotImplementedError' : 'return None';
  return added(pythonNames, old, now).map((name) => `def ${name}(*args, **kwargs):\n    ${body}`);
}

/**
 * The old text of a module, with a stand-in for each name that only the new text exports.
 * A test file then loads, and its tests fail or pass one by one.
 */
export function withStubs(path: string, old: string, now: string, stub: Stub): string {
  const language = languageOf(path);
  const lines =
    language === 'js'
      ? javascriptStubs(path, old, now, stub)
      : language === 'python'
        ? pythonStubs(old, now, stub)
        : [];
  return lines.length > 0 ? `${old}\n${lines.join('\n')}\n` : old;
}
