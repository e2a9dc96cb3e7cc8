// What one writes with Crawlee and Turndown alone. Plain JavaScript, so that no compiler is timed with it.
// usage: peer.js cheerio|playwright URL OUT MAX_PAGES [BROWSER]
import { hash } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import TurndownService from 'turndown';

const [kind, url = '', out = '', maxPages, executablePath] = process.argv.slice(2);
const turndown = new TurndownService({ codeBlockStyle: 'fenced' }).remove(['script', 'style']);
const options = { minConcurrency: 8, maxConcurrency: 8, maxRequestsPerCrawl: Number(maxPages) };
mkdirSync(join(out, 'pages'), { recursive: true });

/**
 * @param {string} pageUrl
 * @param {string} html
 */
function save(pageUrl, html) {
  writeFileSync(join(out, 'pages', `${hash('sha256', pageUrl)}.md`), turndown.turndown(html));
}

// Its queue stays in memory, which is Crawlee's fastest setting.
if (kind === 'cheerio') {
  const { CheerioCrawler, Configuration } = await import('@crawlee/cheerio');
  const crawler = new CheerioCrawler(options, new Configuration({ persistStorage: false }));
  crawler.router.addDefaultHandler(async ({ $, request, enqueueLinks }) => {
    save(request.url, $('body').html() ?? '');
    await enqueueLinks();
  });
  await crawler.run([url]);
} else {
  const { PlaywrightCrawler, Configuration } = await import('@crawlee/playwright');
  const launchContext = { launchOptions: { executablePath } };
  const crawler = new PlaywrightCrawler({ ...options, launchContext }, new Configuration({ persistStorage: false }));
  crawler.router.addDefaultHandler(async ({ page, request, enqueueLinks }) => {
    save(request.url, await page.innerHTML('body'));
    await enqueueLinks();
  });
  await crawler.run([url]);
}
