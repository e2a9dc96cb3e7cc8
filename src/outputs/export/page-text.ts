import type { Metadata } from '../../model.js';
import type { ExportOptions } from '../../options/export.js';
import { parsePageFile } from '../../store/page-file.js';
import { assetLinkedBy, rewriteLinks } from './links.js';
import { readPageFile, type PageRow } from './pages.js';
import { withPlainLinks } from './plain-links.js';

export type TextOptions = Partial<Pick<ExportOptions, 'plainLinks' | 'assetBase'>>;

/** A page as the one-file formats carry it. It leaves pages/, so its images are named from the export's folder. */
export function portablePage(
  root: string,
  row: PageRow,
  { plainLinks, assetBase = '' }: TextOptions,
): { markdown: string; metadata: Metadata } {
  const { body, metadata } = parsePageFile(readPageFile(root, row));
  const moved = (target: string): string | undefined => {
    const asset = assetLinkedBy(target, row);
    return asset && prefixOf(assetBase) + asset;
  };
  const markdown = body.includes('../assets/') ? rewriteLinks(body, moved) : body;
  return { markdown: plainLinks ? withPlainLinks(markdown) : markdown, metadata };
}

/** Escapes only what would end a link's target, so that a URL stays as it was typed. */
function prefixOf(base: string): string {
  const slashed = base.replaceAll('\\', '/').replace(/(?<=[^/])$/, '/');
  return slashed
    .replace(/[\s"<>|`]/g, encodeURIComponent)
    .replaceAll('(', '%28')
    .replaceAll(')', '%29');
}
