import { buffer } from 'node:stream/consumers';
import type { Command } from 'commander';
import { SitemillError } from '../../../errors.js';
import type { Input, InputSource } from '../../../files/locate.js';
import { convertOptions, type ConvertOptions } from '../../../options/convert.js';
import { EXIT, interruptSignal } from '../exit.js';
import { addExamples, addFlags, statedOptionsOf } from '../flags.js';
import { withProgress } from '../progress.js';
import { describeTally } from '../summary.js';
import { printable, say, show, showJson, warn } from '../terminal.js';

export function define(command: Command): void {
  addFlags(command.argument('<input...>', 'Files, folders, single URLs, or - for stdin'), convertOptions)
    .option('--json', 'Print the summary as JSON; for one page on stdout, the same as --format json')
    .action(async (typed: string[], { json = false }: { json?: boolean }) => {
      const { options: parsed, stated } = await statedOptionsOf(command, convertOptions);
      const options = { ...parsed, hasDefaultTimeout: !stated.includes('timeout') };
      const { inputSourceOf } = await import('../../../files/locate.js');
      const stdin = typed.includes('-') ? await buffer(process.stdin) : undefined;
      const sources = typed.map((input) => inputSourceOf(input === '-' ? stdin! : input));
      const [first] = sources;
      const signal = interruptSignal();
      const exitCode =
        first && first.kind !== 'folder' && sources.length === 1 && options.out === undefined
          ? await printPage(first, json ? { ...options, format: 'json' } : options, signal)
          : await writeExport(sources, options, json, signal);
      if (!signal.aborted) process.exitCode = exitCode;
    });
  addExamples(
    command,
    'sitemill convert page.html',
    'sitemill convert saved-site/ report.pdf --out export --assets',
    'curl -s https://example.com/ | sitemill convert - --source-url https://example.com/ --format json',
  );
}

async function printPage(input: Input, options: ConvertOptions, signal: AbortSignal): Promise<number> {
  const { convertOne } = await import('../../../files/one.js');
  const converting = convertOne(input, options, signal).catch((error: unknown) => {
    if (!signal.aborted) throw error;
  });
  const [page, { formatPage }] = await Promise.all([converting, import('../../../files/formats.js')]);
  if (!page) return EXIT.fatal;
  if (page.status !== 'ok') {
    const message = `${page.path ?? page.url}: ${page.detail}`;
    if (page.reason !== 'unsupported-type') throw new SitemillError('fatal', message);
    say(`Skipped ${message}`);
    if (options.format === 'json') showJson(page);
    return EXIT.done;
  }

  const text = await formatPage(page, options.format);
  // A pipe gets the exact text, which the content digest covers.
  process.stdout.write(process.stdout.isTTY ? printable(text) : text);
  const { grade, reasons, warnings, partial } = page.quality;
  for (const warning of warnings) warn(warning);
  if (grade !== 'A') say(`Grade ${grade}: ${reasons.join('; ')}`);
  return partial ? EXIT.partial : EXIT.done;
}

async function writeExport(
  sources: InputSource[],
  options: ConvertOptions,
  json: boolean,
  signal: AbortSignal,
): Promise<number> {
  const { convertToExport } = await import('../../../files/run.js');
  const summary = await withProgress(signal, (watcher) => convertToExport(sources, options, watcher));
  if (summary.interrupted) say('Interrupted. The same command finishes the job.');
  if (json) showJson(summary);
  else if (!summary.interrupted) show(describeTally(summary, 'Other inputs').join('\n'));
  const { ok, failed, partial } = summary;
  if (ok === 0 && failed > 0) return EXIT.fatal;
  return failed > 0 || partial > 0 ? EXIT.partial : EXIT.done;
}
