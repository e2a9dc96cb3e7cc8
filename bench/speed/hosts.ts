import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { printTable } from '../quality/table.js';
import { withGeneratedSite } from './generated-site.js';
import { inScratch, measureSitemill } from './measure.js';

const SIZES = [100, 80, 60];

function secondsFor(urls: readonly string[]): Promise<number> {
  return inScratch(async (folder) => {
    const config = join(folder, 'config.json');
    writeFileSync(config, JSON.stringify({ sites: urls.map((url) => ({ url })) }));
    return (await measureSitemill('crawl', '--config', config, '--out', join(folder, 'out'))).seconds;
  });
}

/** At the default pace, hosts should not wait for each other. */
export async function severalHosts(urls: readonly string[] = []): Promise<void> {
  const size = SIZES[urls.length];
  if (size)
    return withGeneratedSite(size, (url) => severalHosts([...urls, url]), { host: `127.0.0.${urls.length + 1}` });
  const [alone, together] = [await secondsFor(urls.slice(0, 1)), await secondsFor(urls)];
  printTable(
    ['The largest alone, s', 'All three, s', 'Ratio'],
    [[alone.toFixed(1), together.toFixed(1), (together / alone).toFixed(2)]],
  );
}
