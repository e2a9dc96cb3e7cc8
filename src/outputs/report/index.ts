import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isPage } from '../export/pages.js';
import type { Store } from '../../store/index.js';
import { readManifest } from '../../store/manifest.js';
import { breakDown } from './breakdown.js';
import { Findings } from './findings.js';
import { LlmsTxt } from './llms-txt.js';
import { reportMarkdown, type RunNotes } from './report-md.js';
import { describeTemplate } from './template.js';

/** Writes report.md and llms.txt. Call after `store.publish()`, whose manifest it reads. */
export async function writeReports(
  store: Store,
  notes: Pick<RunNotes, 'warnings' | 'interrupted' | 'skippedFamilies'>,
): Promise<void> {
  const findings = new Findings();
  const index = new LlmsTxt();
  try {
    const sites = await breakDown(async (breakdown) => {
      for await (const row of readManifest(store.root)) {
        findings.add(row);
        breakdown.addRow(row, store.root);
        if (isPage(row) && !row.duplicate_of) index.add(row);
      }
    });
    store.files.writeParts('llms.txt', index.lines());
    store.files.write(
      'report.md',
      reportMarkdown(findings, sites, {
        ...notes,
        run: store.run,
        changes: store.changes,
        template: describeTemplate(store),
      }),
    );
    // Only `report` begins this file, but an old one beside a new report.md would mislead.
    if (existsSync(join(store.root, 'report.html')))
      await (await import('./html/index.js')).writeHtmlReport(store.root, sites);
  } finally {
    index.close();
  }
}
