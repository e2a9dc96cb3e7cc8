import type { Command } from 'commander';
import { describeMap } from '../../../crawl/map/describe.js';
import { mapOptions } from '../../../crawl/map/options.js';
import { interruptSignal } from '../exit.js';
import { addExamples, addFlags, optionsOf } from '../flags.js';
import { withProgress } from '../progress.js';
import { parseStartUrl } from '../start-urls.js';
import { say, show, showJson } from '../terminal.js';

export function define(command: Command): void {
  addFlags(command.argument('[url...]', 'Where the crawl would start'), mapOptions)
    .option('--json', 'Print the map as JSON, with every URL met')
    .action(async (urls: string[], { json = false, ...given }: { json?: boolean }) => {
      const request = { starts: urls.map(parseStartUrl), options: await optionsOf(command, mapOptions), given };
      const signal = interruptSignal();
      const { mapSite } = await import('../../../crawl/map/index.js');
      const map = await withProgress(signal, (watcher) => mapSite(request, watcher)).catch((error: unknown) => {
        if (!signal.aborted) throw error;
      });
      if (!map) say('Interrupted.');
      else if (json) showJson(map);
      else show(describeMap(map));
    });
  addExamples(
    command,
    'sitemill map https://example.com/docs/',
    "sitemill map example.com --exclude '/blog/**' --sample 500",
    "sitemill map example.com --json | jq -r '.urls[].url'",
  );
}
