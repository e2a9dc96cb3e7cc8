import type { Command } from 'commander';
import { SitemillError } from '../../../errors.js';
import type { SiteShare } from '../../../outputs/report/breakdown.js';
import { addExamples } from '../flags.js';
import { show, showJson, warn } from '../terminal.js';

export function define(command: Command): void {
  command
    .argument('<dir>', 'An export folder; report.html is written into it')
    .option('--url <URL>', 'Say what became of this URL, or of this converted file, and why')
    .option('--json', 'Print the answer as JSON')
    .action((root: string, { url, json = false }: { url?: string; json?: boolean }) =>
      url === undefined ? reportOnExport(root, json) : reportOnUrl(root, url, json),
    );
  addExamples(
    command,
    'sitemill report storage/example.com_docs',
    'sitemill report site --url https://example.com/docs/install',
    'sitemill report site --json',
  );
}

async function reportOnExport(root: string, json: boolean): Promise<void> {
  const { summarise, describeSummary } = await import('../../../outputs/report/summary.js');
  const summary = await summarise(root);
  const html = await writeHtml(root, summary.sites);
  if (json) showJson({ ...summary, html });
  else show(describeSummary(summary, html));
}

/** An export on a read-only disk still gets its summary. */
async function writeHtml(root: string, sites: readonly SiteShare[]): Promise<string | undefined> {
  const { writeHtmlReport } = await import('../../../outputs/report/html/index.js');
  try {
    return await writeHtmlReport(root, sites);
  } catch (error) {
    if (!(error instanceof SitemillError)) throw error;
    warn(error.message);
    return undefined;
  }
}

async function reportOnUrl(root: string, url: string, json: boolean): Promise<void> {
  const { fateOf } = await import('../../../outputs/report/fate.js');
  const { describeFate } = await import('../../../outputs/report/fate-text.js');
  const fate = await fateOf(root, url);
  if (json) showJson(fate);
  else show(describeFate(fate, root));
}
