import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { delimiter, join } from 'node:path';
import { marked } from 'marked';
import { type Browser, chromium, type Page } from 'playwright-core';

export type Theme = 'light' | 'dark';

/** GitHub chooses its own release, so `MERMAID` may name another's `mermaid.min.js`. */
const MERMAID = process.env.MERMAID ?? createRequire(import.meta.url).resolve('mermaid/dist/mermaid.min.js');
const COLOURS = {
  light: { page: '#ffffff', text: '#1f2328', line: '#d1d9e0', code: '#818b981f' },
  dark: { page: '#0d1117', text: '#f0f6fc', line: '#3d444d', code: '#656c7633' },
};

/** `CHROMIUM`, or else the one on PATH. */
export function openBrowser(): Promise<Browser> {
  const onPath = (process.env.PATH ?? '').split(delimiter).map((folder) => join(folder, 'chromium'));
  const executablePath = process.env.CHROMIUM ?? onPath.find((path) => existsSync(path));
  if (!executablePath) throw new Error('Chromium is not on PATH. Run scripts/install-system.sh, or set CHROMIUM.');
  const args = ['--disable-gpu', '--disable-quic', '--disable-background-networking', '--disable-component-update'];
  return chromium.launch({ executablePath, args });
}

/** About as wide as a comment on GitHub, and in its colours. */
function styleOf(theme: Theme): string {
  const { page, text, line, code } = COLOURS[theme];
  return `body { margin: 0; padding: 8px 20px; font: 14px/1.5 sans-serif; background: ${page}; color: ${text} }
    body > table { border-collapse: collapse } body > table :is(td, th) { border: 1px solid ${line}; padding: 6px 13px }
    code { background: ${code}; border-radius: 6px; padding: 0.2em 0.4em; font-size: 85% }
    h3 { margin: 20px 0 10px } figure { margin: 12px 0; text-align: center }`;
}

/**
 * Markdown as a page, with each `mermaid` block drawn under Mermaid's own limits. It throws if one cannot be drawn.
 * The page is offline.
 */
export async function render(browser: Browser, markdown: string, theme: Theme): Promise<Page> {
  const page = await browser.newPage({ viewport: { width: 880, height: 400 }, offline: true });
  await page.setContent(
    `<!doctype html><style>${styleOf(theme)}</style>${await marked.parse(markdown, { breaks: true })}`,
  );
  await page.addScriptTag({ path: MERMAID });
  const settings = { startOnLoad: false, securityLevel: 'strict', theme: theme === 'dark' ? 'dark' : 'default' };
  await page.evaluate(`(async () => {
    mermaid.initialize(${JSON.stringify(settings)});
    for (const [index, code] of document.querySelectorAll('code.language-mermaid').entries()) {
      const figure = document.createElement('figure');
      figure.innerHTML = (await mermaid.render('graph' + index, code.textContent)).svg;
      code.parentElement.replaceWith(figure);
    }
  })()`);
  return page;
}
