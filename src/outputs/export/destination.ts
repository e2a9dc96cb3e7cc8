import { existsSync, lstatSync, realpathSync } from 'node:fs';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { SitemillError } from '../../errors.js';

const EXPORTS_OWN =
  /^(|pages|assets|removed|edited|\.state|manifest\.jsonl|changes\.jsonl|report\.(md|html)|llms\.txt)$/i;

/** `out` may lie in the export's folder, but not among what a crawl writes there. */
export function refuseInsideExport(root: string, out: string): void {
  const [first = ''] = relative(realPathOf(root), realPathOf(out)).split(sep);
  if (EXPORTS_OWN.test(first))
    throw new SitemillError('usage', `${out} is part of the export itself. Give --out another path.`);
}

/** Refuses an existing file, unless it is empty or `isOurs` knows it as our own earlier output. */
export async function refuseStrangersFile(
  out: string,
  isOurs: (path: string, size: number) => Promise<boolean>,
): Promise<void> {
  if (!existsSync(dirname(out))) return;
  const found = lstatSync(out, { throwIfNoEntry: false });
  if (!found || (found.isFile() && (found.size === 0 || (await isOurs(out, found.size))))) return;
  const cause = found.isFile() ? 'is not as sitemill wrote it in this format' : 'is not a plain file';
  throw new SitemillError('usage', `${out} exists and ${cause}, so it was left alone. Give --out another file.`);
}

/** With the links resolved in as much of the path as exists. */
export function realPathOf(path: string): string {
  const whole = resolve(path);
  if (existsSync(whole)) return realpathSync.native(whole);
  return dirname(whole) === whole ? whole : join(realPathOf(dirname(whole)), basename(whole));
}
