import { posix } from 'node:path';
import { unescape } from 'node:querystring';
import { setImmediate as breathe } from 'node:timers/promises';
import { remembering } from '../../../options/remembering.js';
import { bodyOfPageFile } from '../../../store/page-file.js';
import { Catalogue } from '../catalogue.js';
import type { PageChoice } from '../choice.js';
import { assetLinkedBy, nameLinkedBy, rewriteLinks } from '../links.js';
import { linkTarget } from '../markdown-text.js';
import { readAsset, readPageFile, type PageRow } from '../pages.js';
import { explainWriteError } from '../write-whole.js';
import { anchoredBody } from './anchors.js';
import { TreeFolder } from './folder.js';
import { TreeNames } from './names.js';

export interface TreeResult {
  readonly pages: number;
  readonly assets: number;
  /** Files left as they were, because someone else wrote or edited them. */
  readonly spared: readonly string[];
}

/** These tell of one export, not of the page. Without them, any crawl of an unchanged site gives the same tree. */
const EXPORTS_OWN_FIELDS = /^(retrieved_at|content_digest|duplicate_of): .*\n/gm;

const SCHEMA = `
  CREATE TABLE written (key TEXT UNIQUE, file TEXT, head TEXT, body TEXT);
  CREATE TABLE slugs (file TEXT, anchor TEXT, slug TEXT, PRIMARY KEY (file, anchor)) WITHOUT ROWID`;

/** A page's front matter, and its body with the links still to be moved. */
type Draft = Record<'file' | 'head' | 'body', string>;

/** Writes the export under readable names, with links that work offline. */
export async function writeTree(
  root: string,
  out: string,
  choice: PageChoice,
  signal?: AbortSignal,
): Promise<TreeResult> {
  const catalogue = await Catalogue.of(root);
  try {
    const tree = new Tree(root, catalogue);
    const pause = (): Promise<void> => breathe(undefined, { signal });
    for (const page of catalogue.pages()) {
      if (choice.admits(page)) tree.plan(page);
      await pause();
    }
    return await tree.write(await TreeFolder.open(out, catalogue.sql), pause);
  } catch (error) {
    throw explainWriteError(error, out);
  } finally {
    catalogue.close();
  }
}

class Tree {
  private readonly names: TreeNames;
  private assets = 0;

  constructor(
    private readonly root: string,
    private readonly catalogue: Catalogue,
  ) {
    this.names = new TreeNames(catalogue.sql, catalogue.hostCount > 1);
    catalogue.sql.db.exec(SCHEMA);
  }

  /** Names the page and learns its headings' slugs, which links from any other page may need. */
  plan(page: PageRow): void {
    const { sql } = this.catalogue;
    const text = readPageFile(this.root, page);
    const body = bodyOfPageFile(text);
    const head = text.slice(0, text.length - body.length).replace(EXPORTS_OWN_FIELDS, '');
    const { markdown, slugs } = anchoredBody(body, page.headings);
    if (this.names.assign(page))
      sql.run(
        'INSERT OR IGNORE INTO written VALUES (?, ?, ?, ?)',
        this.names.pathOf(page.file),
        page.file,
        head,
        markdown,
      );
    for (const [anchor, slug] of slugs)
      sql.run('INSERT OR IGNORE INTO slugs VALUES (?, ?, ?)', page.file, anchor, slug);
  }

  async write(folder: TreeFolder, pause: () => Promise<void>): Promise<TreeResult> {
    const { sql } = this.catalogue;
    const isAsset = (path: string): boolean => !path.endsWith('.md');
    // Old pages go first: where case is ignored, a renamed page has the same file as before.
    folder.removeStale((path) => isAsset(path) || sql.row('SELECT 1 FROM written WHERE key = ?', path) !== undefined);
    let pages = 0;
    for (const { key: path } of sql.scan('SELECT key FROM written WHERE key > ?')) {
      const { file, head, body } = sql.row<Draft>('SELECT file, head, body FROM written WHERE key = ?', path)!;
      folder.write(path, head + this.relinked(body, this.catalogue.pageIn(file)!, path, folder));
      pages++;
      await pause();
    }
    folder.removeStale((path) => !isAsset(path) || folder.has(path));
    folder.finish();
    return { pages, assets: this.assets, spared: folder.spared };
  }

  private relinked(body: string, page: PageRow, path: string, folder: TreeFolder): string {
    const from = (to: string): string => linkTarget(posix.relative(posix.dirname(`/${path}`), `/${to}`));
    const wayTo = remembering((name: string | undefined) => {
      const file = this.catalogue.fileNamed(name);
      const to = file && this.names.pathOf(file);
      return to ? { file, link: from(to) } : undefined;
    });
    return rewriteLinks(body, (target) => {
      const asset = assetLinkedBy(target, page);
      if (asset) return from(this.copied(asset, folder));
      const way = target.startsWith('#') ? { file: page.file, link: '' } : wayTo(nameLinkedBy(target, page));
      return way && way.link + this.fragmentIn(way.file, target);
    });
  }

  /** A heading's id becomes the slug that Markdown viewers give it. An app's route is no fragment of a file. */
  private fragmentIn(file: string, target: string): string {
    const anchor = unescape(/#(.*)/.exec(target)?.[1] ?? '');
    if (!anchor) return '';
    const slug = this.catalogue.sql.value<string>('SELECT slug FROM slugs WHERE file = ? AND anchor = ?', file, anchor);
    const fragment = slug ?? (/^!?\//.test(anchor) ? '' : anchor);
    return fragment && `#${linkTarget(fragment)}`;
  }

  private copied(asset: string, folder: TreeFolder): string {
    if (!folder.has(asset)) {
      folder.write(asset, readAsset(this.root, asset));
      this.assets++;
    }
    return asset;
  }
}
