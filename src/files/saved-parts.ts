import { existsSync } from 'node:fs';
import { readdir, readFile } from 'node:fs/promises';
import { basename, dirname, join, posix } from 'node:path';
import { unescape } from 'node:querystring';
import type { Resource } from '../model.js';
import { fileWithin, partsFoldersOf } from './folder.js';
import type { FileInput } from './input.js';

/** The frames that a browser saved in the folder beside the page. */
export async function savedFramesOf({ file, root }: FileInput, url: string | undefined): Promise<Resource[]> {
  const folder = partsFoldersOf(basename(file)).find((name) => existsSync(join(dirname(file), name, '/')));
  const frames: Resource[] = [];
  for (const name of folder ? await readdir(join(dirname(file), folder)) : []) {
    const real = /\.html?$/i.test(name) && fileWithin(root, join(dirname(file), folder!, name));
    if (!real) continue;
    const reference = `./${folder}/${name}`.replace(/[%#?]/g, encodeURIComponent);
    const absolute = new URL(reference, url ?? 'file:///').href;
    frames.push({ name: absolute, url: url && absolute, bytes: await readFile(real) });
  }
  return frames;
}

/** The file inside the input's folder that an image's source stands for. `url` is what the source was resolved against. */
export function savedImageOf(source: string, { file, root }: FileInput, url: string | undefined): string | undefined {
  const image = URL.parse(source);
  const page = URL.parse(url ?? '');
  if (source.startsWith('//') || (image && image.origin !== page?.origin)) return undefined;
  const way = image
    ? posix.relative(posix.dirname(`${page!.pathname}x`), image.pathname)
    : source.replace(/[?#].*/s, '');
  const path = unescape(way).replaceAll('\\', '/');
  return fileWithin(root, join(path.startsWith('/') ? root : dirname(file), path));
}
