import type { Command } from 'commander';
import { resolveCrawl } from '../../../crawl/description.js';
import type { CrawlSummary } from '../../../crawl/types.js';
import { messageOf, SitemillError } from '../../../errors.js';
import { crawlOptions, DEFAULT_MAX_PAGES, type CrawlOptions } from '../../../options/schema.js';
import { EXIT, interruptSignal } from '../exit.js';
import { addExamples, addFlags, secretInEnvironment, statedOptionsOf } from '../flags.js';
import { withProgress } from '../progress.js';
import { parseStartUrl } from '../start-urls.js';
import { describeNewProblems, describeTally } from '../summary.js';
import { say, show, showJson, warn } from '../terminal.js';

const MAX_FAMILIES = 8;

export function define(command: Command): void {
  addFlags(
    command.argument('[url...]', 'Where to start; its origin and folder are the scope. With none, --out is recrawled'),
    crawlOptions,
  )
    .option('--json', 'Print the summary as JSON')
    .action(async (urls: string[], { json = false }: { json?: boolean }) => {
      const typed = urls.map(parseStartUrl);
      const given = await statedOptionsOf(command, crawlOptions);
      given.options.webhook ??= secretInEnvironment('webhook', crawlOptions.shape.webhook);
      const { starts, options } = await resolveCrawl(typed, given.options, given.stated, { onWarning: warn });
      const signal = interruptSignal();
      let { confirmChanges } = options;
      const crawlOnce = async (): Promise<CrawlSummary> => {
        const summary = await crawlAndTell(starts, { ...options, confirmChanges }, json, signal);
        // The user has looked at today's changes, and not at those of every night to come.
        confirmChanges = false;
        return summary;
      };
      if (options.schedule) return onSchedule(crawlOnce, options.schedule, options.timezone, signal);
      const summary = await crawlOnce();
      if (!summary.interrupted) process.exitCode = EXIT[summary.result];
    });
  addExamples(
    command,
    'sitemill crawl https://example.com/docs/',
    "sitemill crawl example.com --out site --exclude '/blog/**' --max-depth 3",
    'sitemill crawl --out site',
    'sitemill crawl --config sites.yaml',
    'sitemill crawl --urls list.txt --out pages',
    "sitemill crawl example.com --out site --schedule '0 3 * * *' --timezone UTC",
  );
}

async function crawlAndTell(
  starts: URL[],
  options: CrawlOptions,
  json: boolean,
  signal: AbortSignal,
): Promise<CrawlSummary> {
  const { runCrawl } = await import('../../../crawl/index.js');
  const summary = await withProgress(signal, (watcher) => runCrawl(starts, options, watcher));
  if (summary.cappedBy === 'default')
    warn(`The default cap of ${DEFAULT_MAX_PAGES} pages stopped the run. Raise --max-pages, or lift it with 0.`);
  if (summary.interrupted) say('Interrupted. The same command resumes.');
  if (json) showJson(summary);
  else if (!summary.interrupted)
    show([...describeTally(summary, undefined, describeFamilies(summary)), ...describeNewProblems(summary)].join('\n'));
  return summary;
}

function describeFamilies({ skippedFamilies: families }: CrawlSummary): string[] {
  const lines = families
    .slice(0, MAX_FAMILIES)
    .map(({ pattern, count, reason, example }) => `  ${pattern}: ${count} (${reason}), such as ${example}`);
  if (families.length > MAX_FAMILIES) lines.push(`  and ${families.length - MAX_FAMILIES} more families`);
  return lines.length === 0 ? [] : [...lines, '  The report says why. --all-urls takes them in.'];
}

async function onSchedule(
  crawlOnce: () => Promise<unknown>,
  pattern: string,
  timezone: string | undefined,
  signal: AbortSignal,
): Promise<void> {
  const { parseSchedule, repeat } = await import('../../../crawl/schedule.js');
  let isFirst = true;
  const job = async (): Promise<void> => {
    await crawlOnce().catch((error: unknown) => {
      // Wrong usage will not mend itself, and at the first run the user is still there to read it.
      if (isFirst && error instanceof SitemillError && error.kind === 'usage') throw error;
      say(`error: ${messageOf(error)}`);
    });
    isFirst = false;
  };
  await repeat(parseSchedule(pattern, timezone), job, {
    signal,
    onWait: (until) => say(`Next run at ${until.toISOString()}`),
  });
}
