import { existsSync, statSync } from 'node:fs';
import { relative, sep } from 'node:path';
import * as z from 'zod';
import { messageOf } from '../../errors.js';
import { webUrl } from '../../options/fields.js';
import { pageUrl } from '../../url.js';
import { readTextFile } from '../../options/read-text-file.js';
import type { FileTask } from '../tasks.js';
import { isoTime, type ConvertOptions } from '../../options/convert.js';

/** Where a saved file came from, and when. Unknown fields are left out. */
export interface Provenance {
  readonly url?: string;
  readonly retrievedAt?: string;
}

export type Stated = Pick<ConvertOptions, 'sourceUrl' | 'retrievedAt'>;

const sidecar = z.preprocess(
  (value) => {
    if (!value || typeof value !== 'object' || Array.isArray(value)) return value;
    const fields = value as Record<string, unknown>;
    return {
      source_url: fields.source_url || fields.sourceUrl || fields.url || undefined,
      retrieved_at: fields.retrieved_at || fields.retrievedAt || fields.fetched_at || undefined,
    };
  },
  z.object({ source_url: webUrl.optional(), retrieved_at: isoTime.optional() }, 'must hold an object'),
);

/** Whether this is `page.html.json`, beside a `page.html`. */
export function isSidecar(file: string): boolean {
  const owner = /^(.*\.\w+)\.json$/s.exec(file)?.[1];
  return owner !== undefined && existsSync(owner) && statSync(owner).isFile();
}

export function statedProvenance({ sourceUrl, retrievedAt }: Stated): Provenance {
  return { url: sourceUrl && pageUrl(sourceUrl), retrievedAt };
}

/** Options about one named file win over its sidecar. For a folder they only fill in what sidecars leave out. */
export async function provenanceOf({ file, root, isNamed }: FileTask, options: Stated): Promise<Provenance> {
  const saved = await readSidecar(`${file}.json`);
  const way = relative(root, file).split(sep).map(encodeURIComponent).join('/');
  const sourceUrl =
    isNamed || !options.sourceUrl ? options.sourceUrl : pageUrl(way, options.sourceUrl.replace(/\/?([?#].*)?$/, '/'));
  const given = { ...options, sourceUrl };
  const [first, second] = isNamed ? [given, saved] : [saved, given];
  return statedProvenance({
    sourceUrl: first.sourceUrl ?? second.sourceUrl,
    retrievedAt: first.retrievedAt ?? second.retrievedAt,
  });
}

async function readSidecar(file: string): Promise<Stated> {
  if (!existsSync(file)) return {};
  const text = await readTextFile(file, 'sidecar');
  let problem: string;
  try {
    const { data, error } = sidecar.safeParse(JSON.parse(text));
    if (data) return { sourceUrl: data.source_url, retrievedAt: data.retrieved_at };
    problem = error.issues.map(({ path, message }) => `${String(path[0] ?? 'it')} ${message}`).join('; ');
  } catch (error) {
    problem = `it is not JSON (${messageOf(error)})`;
  }
  throw new Error(`Its sidecar ${file.split(sep).at(-1)} is wrong: ${problem}`);
}
