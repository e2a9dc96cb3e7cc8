import { join } from 'node:path';
import type { Command } from 'commander';
import { describeDiagnosis, type Fact } from '../../../outputs/debug/describe.js';
import type { DebugRun } from '../../../outputs/debug/index.js';
import { debugOptions } from '../../../outputs/debug/options.js';
import { EXIT, interruptSignal } from '../exit.js';
import { addExamples, addFlags, optionsOf } from '../flags.js';
import { say, show, showJson } from '../terminal.js';

const LABEL_WIDTH = 17;

export function define(command: Command): void {
  addFlags(command.argument('<url>', 'The page to explain, or a saved HTML file'), debugOptions)
    .option('--json', 'Print the findings as JSON')
    .action(async (input: string, { json = false }: { json?: boolean }) => {
      const options = await optionsOf(command, debugOptions);
      const signal = interruptSignal();
      const { debugPage } = await import('../../../outputs/debug/index.js');
      const run = await debugPage(input, options, signal).catch((error: unknown) => {
        if (!signal.aborted) throw error;
      });
      if (!run) return say('Interrupted.');
      if (run.isTraceWithheld) say('No trace was written, because it would hold your credentials. --trace writes it.');
      const folder: Fact = ['Open', [join(options.out, 'index.html')]];
      if (json) showJson({ ...run.diagnosis, out: options.out, files: run.files });
      else show([...describeDiagnosis(run.diagnosis), folder].map(lineOf).join('\n'));
      process.exitCode = exitCodeOf(run);
    });
  addExamples(
    command,
    'sitemill debug https://example.com/pricing --out why',
    "sitemill debug https://example.com/app --headed --wait-for '.results'",
    'sitemill debug saved.html --source-url https://example.com/pricing',
  );
}

function lineOf([label, lines]: Fact): string {
  return `${label}:`.padEnd(LABEL_WIDTH) + lines.join(`\n${' '.repeat(LABEL_WIDTH)}`);
}

function exitCodeOf({ wasReached, diagnosis }: DebugRun): number {
  if (!wasReached) return EXIT.fatal;
  return diagnosis.status === 'failed' || diagnosis.quality?.partial ? EXIT.partial : EXIT.done;
}
