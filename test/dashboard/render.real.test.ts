import { join } from 'node:path';
import type { Browser } from 'playwright-core';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { planView } from '../../src/core/control/plan-view.js';
import { dashboard } from '../../src/report/dashboard.js';
import { planText } from '../../src/report/plan.js';
import { present } from '../fixtures/present.js';
import { openBrowser, render } from './browser.js';
import { AWKWARD, fourTraces, manyTraces } from './scenes.js';

let browser: Browser;
beforeAll(async () => void (browser = await openBrowser()));
afterAll(() => browser.close());

/** What a reader sees: each box's title, the smallest type in a graph, and whatever a title may have turned into. */
const LOOK = `({
  figures: document.querySelectorAll('figure > svg').length,
  labels: [...document.querySelectorAll('g.node, g.cluster')].map((box) => {
    const copy = box.cloneNode(true);
    for (const state of copy.querySelectorAll('i, [font-style=italic]')) state.remove();
    return copy.textContent;
  }),
  smallest: Math.min(...[...document.querySelectorAll('figure > svg')].map((svg) => 16 * svg.getBoundingClientRect().width / svg.viewBox.baseVal.width)),
  markup: [...document.querySelectorAll('a, b, img, math, .fa, figure strong, .error-text')].map(({ outerHTML }) => outerHTML),
  prose: (() => {
    const body = document.body.cloneNode(true);
    for (const part of body.querySelectorAll('code, figure')) part.remove();
    return body.textContent;
  })(),
  wide: document.documentElement.scrollWidth > innerWidth,
})`;

interface Seen {
  figures: number;
  labels: string[];
  smallest: number;
  markup: string[];
  prose: string;
  wide: boolean;
}

/** Without the spaces at which lines may wrap, and the word joiners that nobody sees. */
const unwrapped = (text: string) => text.replace(/[\s\u2060]/g, '');

it.each([
  ['4 Traces', 5, fourTraces],
  ['20 Traces in 4 Features', 24, () => manyTraces(4, 20)],
  ['500 Traces in 5 Features', 5, () => manyTraces(5)],
  ['500 Traces in 100 Features', 16, () => manyTraces(100)],
])('draws the dashboard and the plan of %s, and titles stay text', async (name, boxes, sceneOf) => {
  const { snapshot, waits } = sceneOf();
  const pages = {
    dashboard: { text: dashboard(snapshot, waits), figures: 2 },
    plan: { text: planText(planView(snapshot, present(snapshot.epics[0]), waits)), figures: 1 },
  };
  for (const [kind, { text, figures }] of Object.entries(pages)) {
    for (const theme of ['light', 'dark'] as const) {
      const page = await render(browser, text, theme);
      const folder = process.env.PLATE_SCREENSHOTS;
      if (folder) await page.screenshot({ path: join(folder, `${kind} ${name} ${theme}.png`), fullPage: true });
      const seen = await page.evaluate<Seen>(LOOK);
      await page.close();
      expect(seen).toMatchObject({ figures, markup: [], wide: false });
      expect(seen.prose).not.toMatch(/@octocat|Cut short/);
      expect(seen.smallest).toBeGreaterThanOrEqual(10);
      const titled = seen.labels.filter((label) => label.startsWith('#'));
      expect(titled).toHaveLength(boxes);
      for (const label of titled) {
        const number = Number(/\d+/.exec(label)?.[0]);
        expect(unwrapped(label)).toBe(unwrapped(`#${number} ${present(AWKWARD[number % AWKWARD.length])}`));
      }
    }
  }
});
