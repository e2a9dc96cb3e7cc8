import { join } from 'node:path';
import type { Command } from 'commander';
import { defaultFolderFor, memoryOf, sitesAmong } from '../../../crawl/description.js';
import { overruled } from '../../../options/sites.js';
import { describeDiagnosis, describeSelectors, type Fact } from '../../../outputs/debug/describe.js';
import type { DebugRun } from '../../../outputs/debug/index.js';
import { debugOptions, type DebugOptions } from '../../../outputs/debug/options.js';
import { EXIT, interruptSignal } from '../exit.js';
import { addExamples, addFlags, statedOptionsOf } from '../flags.js';
import { say, show, showJson } from '../terminal.js';

const LABEL_WIDTH = 17;

export function define(command: Command): void {
  addFlags(command.argument('<url>', 'The page to explain, or a saved HTML file'), debugOptions)
    .option('--json', 'Print the findings as JSON')
    .action(async (input: string, { json = false }: { json?: boolean }) => {
      const { options: given, stated, exportFolder } = await statedOptionsOf(command, debugOptions);
      const options = await withRememberedRules(given, stated);
      const signal = interruptSignal();
      const { debugPage } = await import('../../../outputs/debug/index.js');
      const run = await debugPage(input, options, signal, (url) => exportFolder ?? defaultFolderFor(url)).catch(
        (error: unknown) => {
          if (!signal.aborted) throw error;
        },
      );
      if (!run) return say('Interrupted.');
      if (run.isTraceWithheld) say('No trace was written, because it would hold your credentials. --trace writes it.');
      const folder: Fact = ['Open', [join(options.out, 'index.html')]];
      if (json) showJson({ ...run.diagnosis, out: options.out, files: run.files });
      else
        show([...describeDiagnosis(run.diagnosis), ...describeSelectors(run.diagnosis), folder].map(lineOf).join('\n'));
      process.exitCode = exitCodeOf(run);
    });
  addExamples(
    command,
    'sitemill debug https://example.com/pricing --out why',
    "sitemill debug https://example.com/app --headed --wait-for '.results'",
    'sitemill debug saved.html --source-url https://example.com/pricing',
  );
}

/** So that the page comes out as the export has it, and a suggested command loses no earlier cure. */
async function withRememberedRules(given: DebugOptions, stated: readonly string[]): Promise<DebugOptions> {
  const memory = given.export === undefined ? undefined : await memoryOf(given.export);
  if (!memory) return given;
  const sites = sitesAmong(memory.description?.starts ?? [], memory.sites).map((site) => overruled(site, stated));
  const rules = { ...memory.rules, sites };
  const kept = Object.entries(overruled(rules, stated)).filter(
    ([key]) => key in debugOptions.shape && !stated.includes(key),
  );
  return { ...given, ...Object.fromEntries(kept) };
}

function lineOf([label, lines]: Fact): string {
  return `${label}:`.padEnd(LABEL_WIDTH) + lines.join(`\n${' '.repeat(LABEL_WIDTH)}`);
}

export function exitCodeOf({ wasReached, diagnosis }: DebugRun): number {
  if (!wasReached) return EXIT.fatal;
  return diagnosis.status === 'failed' || diagnosis.quality?.partial ? EXIT.partial : EXIT.done;
}
