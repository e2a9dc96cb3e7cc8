import type { Command } from 'commander';
import { searchOptions } from '../../../options/export.js';
import { oneLine } from '../../../outputs/export/markdown-text.js';
import { search, type SearchResult } from '../../../outputs/search/api.js';
import { isExport } from '../../../outputs/search/folders.js';
import { addExamples, addFlags, optionsOf } from '../flags.js';
import { say, show, showJson, warn } from '../terminal.js';

export function define(command: Command): void {
  command
    .argument('<dir>', 'An export, or a folder of exports. More exports may follow')
    .argument('<query...>', 'A name, some words or a question; "quotes" keep a phrase together');
  addFlags(command, searchOptions)
    .option('--json', 'Print a row of JSON for each result')
    .action(async (first: string, rest: string[], { json = false }: { json?: boolean }) => {
      const options = await optionsOf(command, searchOptions);
      const start = rest.findIndex((word, index) => index === rest.length - 1 || !isExport(word));
      const results = await search([first, ...rest.slice(0, start)], rest.slice(start).join(' '), {
        ...options,
        onNotice: process.stderr.isTTY ? say : undefined,
        onWarning: warn,
      });
      if (results.length === 0) say('Nothing was found.');
      else if (json) results.forEach(showJson);
      else show(results.map((result, index) => describe(result, options.offset + index + 1)).join('\n\n'));
    });
  addExamples(
    command,
    'sitemill search site os.path.join',
    "sitemill search site 'How do I redirect HTTP to HTTPS?' --limit 3 --json",
    "sitemill search storage 'connection pool' --exclude-kind thread",
    'sitemill search site -- --max-depth',
  );
}

function describe({ url, title, headings, excerpt }: SearchResult, place: number): string {
  const trail = title && headings[0] !== title ? [title, ...headings] : headings;
  return [`${place}. ${oneLine(trail.join(' > '))}`, oneLine(url), excerpt].join('\n   ');
}
