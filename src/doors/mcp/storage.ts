import { existsSync, lstatSync } from 'node:fs';
import { basename, join } from 'node:path';
import * as z from 'zod';
import { defaultFolderFor } from '../../crawl/description.js';
import { SitemillError } from '../../errors.js';
import { exportsIn } from '../../outputs/search/folders.js';

export const exportName = z
  .string()
  .optional()
  .describe('The name that crawl_site gave. Leave it out to use all exports');

export interface StoredExport {
  readonly name: string;
  readonly root: string;
}

/** The exports that agents may use: the folders directly in one folder. An agent picks among names, and gives no path. */
export class Storage {
  constructor(private readonly root: string) {}

  /** The folder of the export with that name, or else those of all. */
  find(wanted: string | undefined): string[] {
    const names = exportsIn(this.root);
    const found = names.filter((name) => name === (wanted ?? name));
    if (found.length > 0) return found.map((name) => join(this.root, name));
    const message =
      names.length > 0
        ? `No export has that name. There are: ${names.join(', ')}.`
        : 'There is no export yet: call crawl_site.';
    throw new SitemillError('usage', message);
  }

  /** Where a crawl from `start` goes. */
  folderFor(start: string): StoredExport {
    const name = basename(defaultFolderFor(start));
    const root = join(this.root, name);
    if (existsSync(root) && !lstatSync(root).isDirectory())
      throw new SitemillError('usage', `${name} in the storage folder is a link or a file, so it is left alone.`);
    return { name, root };
  }
}
