import type { Command } from 'commander';
import { reconvertOptions } from '../../../options/schema.js';
import { EXIT } from '../exit-codes.js';
import { addExamples, addFlags, optionsOf } from '../flags.js';
import { interruptSignal } from '../signals.js';
import { describeTally } from '../summary.js';
import { say, show, showJson } from '../terminal.js';

export function define(command: Command): void {
  addFlags(command.argument('<dir>', 'The export of a crawl'), reconvertOptions)
    .option('--json', 'Print the summary as JSON')
    .action(async (root: string, { json = false }: { json?: boolean }) => {
      const options = await optionsOf(command, reconvertOptions);
      const [{ reconvertExport }, { ProgressDisplay }] = await Promise.all([
        import('../../../crawl/reconvert.js'),
        import('../progress.js'),
      ]);
      const display = new ProgressDisplay();
      const summary = await reconvertExport(root, options, {
        signal: interruptSignal(),
        onWarning: (message) => display.say(`warning: ${message}`),
        onProgress: (progress) => display.update(progress),
      }).finally(() => display.stop());
      if (json) showJson(summary);
      if (summary.interrupted) return say('Interrupted. The same command resumes.');
      if (!json) show(describeTally(summary).join('\n'));
      process.exitCode = summary.failed + summary.partial + summary.alerts.length > 0 ? EXIT.partial : EXIT.done;
    });
  addExamples(command, 'sitemill reconvert export', "sitemill reconvert export --selector main --remove '.feedback'");
}
