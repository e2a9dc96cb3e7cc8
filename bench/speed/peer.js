// What one writes with Crawlee and Turndown alone. Plain JavaScript, so that no compiler is timed with it.
// usage: peer.js cheerio|playwright URL OUT MAX_PAGES [BROWSER], or peer.js files FOLDER OUT
import { hash } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import TurndownService from 'turndown';

const [kind, input = '', out = '', maxPages, executablePath] = process.argv.slice(2);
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

if (kind === 'files') {
  const { load } = await import('cheerio');
  for (const name of readdirSync(input)) save(name, load(readFileSync(join(input, name)))('body').html() ?? '');
} else if (kind === 'cheerio') {
  // Its queue stays in memory, which is Crawlee's fastest setting.
  const { CheerioCrawler, Configuration } = await import('@crawlee/cheerio');
  const crawler = new CheerioCrawler(options, new Configuration({ persistStorage: false }));
  crawler.router.addDefaultHandler(async ({ $, request, enqueueLinks }) => {
    save(request.url, $('body').html() ?? '');
    await enqueueLinks();
  });
  await crawler.run([input]);
} else {
  const { PlaywrightCrawler, Configuration } = await import('@crawlee/playwright');
  const launchContext = { launchOptions: { executablePath } };
  const crawler = new PlaywrightCrawler({ ...options, launchContext }, new Configuration({ persistStorage: false }));
  crawler.router.addDefaultHandler(async ({ page, request, enqueueLinks }) => {
    save(request.url, await page.innerHTML('body'));
    await enqueueLinks();
  });
  await crawler.run([input]);
}
