import { mkdir, readdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { SitemillError } from '../../errors.js';
import { explainWriteError } from '../export/write-whole.js';

/** The first marks the folder as ours. */
const FILES = [
  'debug.json',
  'sent.html',
  'rendered.html',
  'page.md',
  'screenshot.png',
  'requests.har',
  'trace.zip',
  'index.html',
] as const;

export type Files = { [Name in (typeof FILES)[number]]?: string | Uint8Array };

/** Makes sure, before any work, that nothing of the user's would be overwritten. */
export async function claimFolder(folder: string): Promise<void> {
  let names: string[];
  try {
    await mkdir(folder, { recursive: true });
    names = await readdir(folder);
  } catch (error) {
    throw explainWriteError(error, folder);
  }
  if (names.includes('.state') || names.includes('manifest.jsonl'))
    throw new SitemillError('usage', `${folder} is an export. Give \`sitemill debug\` an --out of its own.`);
  const taken = FILES.find((name) => names.includes(name));
  if (taken === undefined || taken === FILES[0]) return;
  throw new SitemillError(
    'usage',
    `${folder} holds a ${taken} that \`sitemill debug\` did not write. Choose another --out.`,
  );
}

export function fileNamesOf(files: Files): string[] {
  return FILES.filter((name) => files[name] !== undefined);
}

/** Replaces the files of an earlier run, so that none is left that belongs to another page. */
export async function writeFiles(folder: string, files: Files, isPrivate: boolean): Promise<void> {
  for (const name of FILES) {
    const path = join(folder, name);
    const content = files[name];
    try {
      await rm(path, { force: true });
      if (content !== undefined) await writeFile(path, content, { mode: isPrivate ? 0o600 : 0o666 });
    } catch (error) {
      throw explainWriteError(error, path);
    }
  }
}
