import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

const digests = new Map<string, string>();

/** Identifies the built code in `folders`, so that no change to it can go out unnoticed under an old version number. */
export function buildDigest(folders: readonly string[]): string {
  const key = folders.join();
  if (!digests.has(key)) digests.set(key, digestOf(folders));
  return digests.get(key)!;
}

function digestOf(folders: readonly string[]): string {
  const built = join(dirname(createRequire(import.meta.url).resolve('sitemill/package.json')), 'dist');
  const digest = createHash('sha1');
  for (const folder of folders) {
    const names = readdirSync(join(built, folder), { recursive: true, encoding: 'utf8' });
    for (const name of names.filter((file) => /\.js(on)?$/.test(file)).sort())
      digest.update(readFileSync(join(built, folder, name)));
  }
  return digest.digest('hex').slice(0, 8);
}

/** The folders whose code shapes the Markdown. */
export const CONVERTER_FOLDERS = ['convert'];
