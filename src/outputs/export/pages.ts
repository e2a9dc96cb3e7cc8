import { readFileSync, realpathSync, statSync } from 'node:fs';
import { join, resolve, sep } from 'node:path';
import { messageOf, SitemillError } from '../../errors.js';
import type { ManifestRow } from '../../store/manifest.js';
import { checkedRows } from './rows.js';

/** A row with a file is a page of the export, whatever its status: a page that failed keeps its last good copy. */
export type PageRow = ManifestRow & { readonly file: string };

export function isPage(row: ManifestRow): row is PageRow {
  return typeof row.file === 'string';
}

/** What people call a row: a converted file's path, or else its URL. */
export function nameOf(row: Pick<ManifestRow, 'path' | 'url'>): string {
  return row.path ?? row.url ?? '';
}

/** The export's pages without its duplicates. */
export async function* originalPages(root: string): AsyncGenerator<PageRow> {
  for await (const row of checkedRows(root)) if (isPage(row) && !row.duplicate_of) yield row;
}

/** A page file's text, front matter included. Git and editors on Windows may have changed its line ends. */
export function readPageFile(root: string, { file }: Pick<PageRow, 'file'>): string {
  if (!file.endsWith('.md'))
    throw new SitemillError('usage', `${file} of ${root} is not Markdown. Convert again with --format markdown.`);
  const text = readInside(root, 'pages', file, (path) => readFileSync(path, 'utf8'));
  return text.replace(/^\ufeff/, '').replace(/\r\n?/g, '\n');
}

export function readAsset(root: string, file: string): Buffer {
  return readInside(root, 'assets', file, (path) => readFileSync(path));
}

/** An export may come from anyone, so neither `..` nor a symbolic link may lead out of `folder`. */
function readInside<Content>(root: string, folder: string, file: string, read: (path: string) => Content): Content {
  try {
    const path = realpathSync.native(join(root, file));
    const isUnder = (top: string): boolean => path.startsWith(resolve(top, folder) + sep);
    if (!(isUnder(root) || isUnder(realpathSync.native(root))) || !statSync(path).isFile())
      throw new Error(`it is not a file inside ${folder}/`);
    return read(path);
  } catch (cause) {
    const why = (cause as NodeJS.ErrnoException).code === 'ENOENT' ? 'it is missing' : messageOf(cause);
    const message = `Cannot read ${file} of the export ${root}: ${why}. Run \`crawl\` or \`convert\` again to restore it.`;
    throw new SitemillError('fatal', message, { cause });
  }
}
