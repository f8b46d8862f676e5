import { existsSync, readdirSync } from 'node:fs';
import { join, posix } from 'node:path';
import { marked } from 'marked';
import { expect, it } from 'vitest';
import { ROOT, textOf } from '../workflows/files.js';

const manual = readdirSync(join(ROOT, 'docs')).flatMap((name) => (name.endsWith('.md') ? `docs/${name}` : []));

/** Links within the repository, each as a path from its root and an anchor. */
function linksOf(page: string): { path: string; anchor?: string }[] {
  const targets: string[] = [];
  void marked.walkTokens(marked.lexer(textOf(page)), (token) => {
    if (token.type === 'link' || token.type === 'image') targets.push(token.href);
  });
  return targets
    .filter((target) => !/^\w+:/.test(target))
    .map((target) => target.split('#'))
    .map(([path, anchor]) => ({ path: path ? posix.join(posix.dirname(page), path) : page, anchor }));
}

/** As GitHub names them. */
function anchorsOf(page: string): string[] {
  const headings = marked.lexer(textOf(page)).flatMap((token) => (token.type === 'heading' ? token.text : []));
  return headings.map((text) =>
    text
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );
}

it.each(['README.md', 'CHANGELOG.md', ...manual])('%s links only to files and headings that exist', (page) => {
  const broken = linksOf(page).filter(
    ({ path, anchor }) => !existsSync(join(ROOT, path)) || (anchor && !anchorsOf(path).includes(anchor)),
  );
  expect(broken).toEqual([]);
});

it('lists every page in the README', () => {
  expect(manual.filter((page) => !textOf('README.md').includes(`](${page})`))).toEqual([]);
});
