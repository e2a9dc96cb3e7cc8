import { existsSync, lstatSync, readdirSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import * as z from 'zod';
import { defaultFolderFor } from '../../crawl/site.js';
import { SitemillError } from '../../errors.js';
import { MANIFEST } from '../../store/manifest.js';

export const exportName = z
  .string()
  .optional()
  .describe('The name that crawl_site gave. Leave it out when there is only one export, or to get the names');

export interface StoredExport {
  readonly name: string;
  readonly root: string;
  /** Differs after each crawl. */
  readonly version: string;
}

/** The exports that agents may use: the folders directly in one folder. An agent picks among names, and gives no path. */
export class Storage {
  constructor(private readonly root: string) {}

  find(wanted: string | undefined): StoredExport {
    const names = this.names();
    const name = wanted === undefined && names.length === 1 ? names[0] : names.find((known) => known === wanted);
    if (name === undefined) {
      const lead = wanted === undefined ? 'Name an export' : 'No export has that name';
      const choice = names.length > 0 ? `There are: ${names.join(', ')}` : 'There is none yet: call crawl_site';
      throw new SitemillError('usage', `${lead}. ${choice}.`);
    }
    const { mtimeMs, size } = statSync(join(this.root, name, MANIFEST));
    return { name, root: join(this.root, name), version: `${mtimeMs} ${size}` };
  }

  /** Where a crawl from `start` goes. */
  folderFor(start: string): Omit<StoredExport, 'version'> {
    const name = basename(defaultFolderFor(start));
    const root = join(this.root, name);
    if (existsSync(root) && !lstatSync(root).isDirectory())
      throw new SitemillError('usage', `${name} in the storage folder is a link or a file, so it is left alone.`);
    return { name, root };
  }

  private names(): string[] {
    const entries = existsSync(this.root) ? readdirSync(this.root, { withFileTypes: true }) : [];
    const isExport = (name: string): boolean =>
      lstatSync(join(this.root, name, MANIFEST), { throwIfNoEntry: false })?.isFile() ?? false;
    return entries.flatMap((entry) => (entry.isDirectory() && isExport(entry.name) ? entry.name : []));
  }
}
