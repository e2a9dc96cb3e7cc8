import { join } from 'node:path';
import * as z from 'zod';
import { SitemillError } from '../../errors.js';
import { MANIFEST, readManifest, type ManifestRow } from '../../store/manifest.js';

const text = z.string().optional();
const texts = z.array(z.string());
const share = z.number().nullable();
const counts = z.record(z.string(), z.number());

/** The fields whose damage would give a wrong figure or a crash. */
const soundRow = z.object({
  status: z.enum(['ok', 'redirected', 'skipped', 'broken', 'failed', 'removed']),
  url: text,
  path: text,
  file: text,
  title: text,
  headings: z.array(z.object({ text: z.string(), anchor: text, entry: z.number().optional() })).optional(),
  quality: z
    .object({
      grade: z.enum(['A', 'B', 'C']),
      recall: share,
      kept: share,
      noise: share,
      reasons: texts,
      warnings: texts,
      missing: texts,
      structure: z.object({ before: counts, after: counts }),
    })
    .optional(),
});

/** The manifest of an export that may have been copied and edited since we wrote it. */
export async function* checkedRows(root: string): AsyncGenerator<ManifestRow> {
  let number = 0;
  for await (const row of readManifest(root)) {
    number++;
    const [issue] = soundRow.safeParse(row).error?.issues ?? [];
    if (issue) {
      const place = `Row ${number} of ${join(root, MANIFEST)} has a wrong ${issue.path.join('.') || 'form'}`;
      throw new SitemillError('fatal', `${place} (${issue.message}). Run the crawl again to rewrite it.`);
    }
    yield row;
  }
}
