import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, parse, posix, relative, sep } from 'node:path';
import { unescape } from 'node:querystring';
import type { Resource } from '../../model.js';
import { MAX_LINKED_SHEETS, sheetKeyOf, type SheetAnswer } from '../../sheet.js';
import type { SheetSource } from '../styles/source.js';
import type { FileTask } from '../tasks.js';

/** What browsers and Word add, in their several languages, to name the folder of a saved page's parts. */
const PARTS_SUFFIXES = '_files .files .fld -Dateien _fichiers _archivos _arquivos _bestanden _file _pliki -filer';
/** A saved sheet may have any name, such as `css2` or `load.php`, so only these rule a file out. */
const NO_SHEET =
  /\.(x?html?|jsonl?|md|txt|log|[ct]sv|xml|js|gz|zip|pdf|(doc|xls|ppt)[xm]?|png|jpe?g|gif|webp|svg|ico|DS_Store)$/i;
/** A named file may lie at the top of a whole disk. */
const MAX_SEARCHED_FOLDERS = 1000;

/** The names that the folder of this page's images, scripts and frames may have. */
export function partsFoldersOf(pageName: string): string[] {
  return /\.x?html?$/i.test(pageName) ? PARTS_SUFFIXES.split(' ').map((suffix) => parse(pageName).name + suffix) : [];
}

/** The real path of `file`, unless it is missing, is no regular file or lies outside `root`. */
export function fileWithin(root: string, file: string): string | undefined {
  try {
    const real = realpathSync(file);
    const way = relative(realpathSync(root), real);
    return way.split(sep)[0] !== '..' && !isAbsolute(way) && statSync(real).isFile() ? real : undefined;
  } catch {
    return undefined;
  }
}

/** False only if no file under `root` can be a style sheet. */
export function mayHoldSheets(root: string): boolean {
  const folders = [root];
  try {
    for (const folder of folders) {
      for (const entry of readdirSync(folder, { withFileTypes: true }))
        if (entry.isDirectory()) folders.push(join(folder, entry.name));
        else if (!NO_SHEET.test(entry.name)) return true;
      if (folders.length > MAX_SEARCHED_FOLDERS) return true;
    }
    return false;
  } catch {
    return true;
  }
}

/** The files of a kind that a browser saved in the folder beside the page, and how the page refers to each. */
function savedPartsOf({ file, root }: FileTask, kind: RegExp): { reference: string; real: string }[] {
  const folder = partsFoldersOf(basename(file)).find((name) => existsSync(join(dirname(file), name, '/')));
  return (folder ? readdirSync(join(dirname(file), folder)) : []).flatMap((name) => {
    const real = kind.test(name) && fileWithin(root, join(dirname(file), folder!, name));
    return real ? { reference: `./${folder}/${name}`.replace(/[%#?]/g, encodeURIComponent), real } : [];
  });
}

export function savedFramesOf(task: FileTask, url: string | undefined): Resource[] {
  return savedPartsOf(task, /\.html?$/i).map(({ reference, real }) => {
    const absolute = new URL(reference, url ?? 'file:///').href;
    return { name: absolute, url: url && absolute, bytes: readFileSync(real) };
  });
}

/** A browser saves a copy of each sheet for each page, so those of other pages are of no use, and its own are sure to be. */
export async function withOwnSheets(source: SheetSource, task: FileTask): Promise<SheetSource> {
  const urls = savedPartsOf(task, /\.css(\.\p{L}+)?$|^css2?$/iu).map(
    ({ reference }) => new URL(reference, source.base).href,
  );
  if (urls.length === 0) return source;
  const own: Record<string, SheetAnswer> = {};
  for (const url of urls.slice(0, MAX_LINKED_SHEETS)) own[sheetKeyOf(url)] = await source.get(url);
  return { ...source, likely: () => own };
}

/** The file inside the input's folder that an image's source stands for. `url` is what the source was resolved against. */
export function savedImageOf(source: string, { file, root }: FileTask, url: string | undefined): string | undefined {
  const image = URL.parse(source);
  const page = URL.parse(url ?? '');
  if (source.startsWith('//') || (image && image.origin !== page?.origin)) return undefined;
  const way = image
    ? posix.relative(posix.dirname(`${page!.pathname}x`), image.pathname)
    : source.replace(/[?#].*/s, '');
  const path = unescape(way).replaceAll('\\', '/');
  return fileWithin(root, join(path.startsWith('/') ? root : dirname(file), path));
}
