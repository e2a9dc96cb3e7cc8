import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { readManifest } from '../../src/store/manifest.js';
import { printTable } from '../quality/table.js';
import { siteUrl } from '../sites/catalogue.js';
import { crawlArguments, inScratch, measure } from './measure.js';

export function recrawl(): Promise<void> {
  return inScratch(async (out) => {
    const stamps = (): string[] =>
      readdirSync(join(out, 'pages')).map((name) => `${name} ${statSync(join(out, 'pages', name)).mtimeMs}`);
    const first = await measure(crawlArguments(siteUrl('python'), out));
    const before = new Set(stamps());
    const second = await measure(crawlArguments(siteUrl('python'), out));
    let notModified = 0;
    for await (const row of readManifest(out)) if (row.http_status === 304) notModified++;
    printTable(
      ['First run s', 'Recrawl s', 'Ratio', 'Pages', 'Answered 304', 'Files touched'],
      [
        [
          first.seconds.toFixed(1),
          second.seconds.toFixed(1),
          (second.seconds / first.seconds).toFixed(2),
          ...[before.size, notModified, stamps().filter((stamp) => !before.has(stamp)).length].map(String),
        ],
      ],
    );
  });
}
