import type { Command } from 'commander';
import { SitemillError } from '../../../errors.js';
import { reconvertOptions } from '../../../options/schema.js';
import { EXIT, interruptSignal } from '../exit.js';
import { addExamples, addFlags, statedOptionsOf } from '../flags.js';
import { withProgress } from '../progress.js';
import { describeTally } from '../summary.js';
import { say, show, showJson } from '../terminal.js';

export function define(command: Command): void {
  addFlags(command.argument('[dir]', 'The export of a crawl (default: the "out" of --config)'), reconvertOptions)
    .option('--json', 'Print the summary as JSON')
    .action(async (dir: string | undefined, { json = false }: { json?: boolean }) => {
      const { options, exportFolder } = await statedOptionsOf(command, reconvertOptions);
      const root = dir ?? exportFolder;
      if (root === undefined) throw new SitemillError('usage', 'Name the export: sitemill reconvert DIR');
      const { reconvertExport } = await import('../../../crawl/reconvert.js');
      const summary = await withProgress(interruptSignal(), (watcher) => reconvertExport(root, options, watcher));
      if (json) showJson(summary);
      if (summary.interrupted) return say('Interrupted. The same command resumes.');
      if (options.site) say("A crawl with --config takes each site's rules from that file, so put this one there too.");
      if (!json) show(describeTally(summary).join('\n'));
      process.exitCode = summary.failed + summary.partial + summary.alerts.length > 0 ? EXIT.partial : EXIT.done;
    });
  addExamples(command, 'sitemill reconvert export', "sitemill reconvert export --selector main --remove '.feedback'");
}
