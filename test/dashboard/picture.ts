// Draws docs/dashboard.png from the dashboard's real text for a made-up shop.
import { dashboard } from '../../src/report/dashboard.js';
import { openBrowser, render } from './browser.js';
import { shop } from './scenes.js';

const { snapshot, waits } = shop();
const browser = await openBrowser();
try {
  const page = await render(browser, dashboard(snapshot, waits), 'light');
  await page.screenshot({ path: 'docs/dashboard.png', fullPage: true });
} finally {
  await browser.close();
}
