import type { Command } from 'commander';
import { outline, readPage } from '../../../outputs/search/api.js';
import { outlineLine } from '../../../outputs/search/read.js';
import { addExamples } from '../flags.js';
import { show, showJson } from '../terminal.js';

export function define(command: Command): void {
  command
    .argument('<dir>', 'An export, or a folder of exports')
    .argument('<url>', "A page's URL or a converted file's path; with #anchor, one section of it")
    .option('--outline', 'List the headings and API entries, with their anchors')
    .option('--json', 'Print JSON: the text, or a row for each line of the outline')
    .action(async (folder: string, url: string, flags: { outline?: boolean; json?: boolean }) => {
      if (flags.outline) {
        const items = await outline(folder, url);
        if (flags.json) items.forEach(showJson);
        else show(items.map(outlineLine).join('\n'));
      } else {
        const page = await readPage(folder, url);
        if (flags.json) showJson(page);
        else show(page.markdown);
      }
    });
  addExamples(
    command,
    'sitemill read site https://example.com/docs/api --outline',
    "sitemill read site 'https://example.com/docs/api#client.connect'",
  );
}
