import { existsSync, lstatSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { SitemillError } from '../../errors.js';
import { MANIFEST } from '../../store/manifest.js';

export const isExport = (folder: string): boolean => existsSync(join(folder, MANIFEST));

/** The names of the exports that stand directly in `folder`. Symbolic links are not followed. */
export function exportsIn(folder: string): string[] {
  const entries =
    existsSync(folder) && statSync(folder).isDirectory() ? readdirSync(folder, { withFileTypes: true }) : [];
  const isOwn = (name: string): boolean =>
    isExport(join(folder, name)) && lstatSync(join(folder, name, MANIFEST)).isFile();
  return entries.flatMap((entry) => (entry.isDirectory() && isOwn(entry.name) ? entry.name : [])).sort();
}

/** The export that `folder` is, or those that it holds. */
export function exportsAt(folder: string): string[] {
  const roots = isExport(folder) ? [folder] : exportsIn(folder).map((name) => join(folder, name));
  if (roots.length > 0) return roots;
  const message = existsSync(join(folder, '.state'))
    ? `${folder} has no ${MANIFEST} yet. It can be searched once its first crawl has ended or been interrupted.`
    : `${folder} is not an export, and holds none. Give the folder that \`crawl\` or \`convert\` wrote, or the one above it.`;
  throw new SitemillError('usage', message);
}
