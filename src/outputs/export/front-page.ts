import { markdownLine, markdownText, shortened } from './markdown-text.js';
import { nameOf, type PageRow } from './pages.js';
import { isIndex, locationOf } from './location.js';

const MAX_SUMMARY_LENGTH = 500;

/** Finds the page that speaks for an export, among those that it is shown. */
export class FrontPage {
  private best?: { row: PageRow; rank: number };

  consider(row: PageRow): void {
    const location = locationOf(row);
    // The highest page wins. Of one height, a folder's index does, then a start URL, then where one led.
    const rank =
      location.folders.length * 6 + (isIndex(location) ? 0 : 3) + (row.found_on ? 1 : 0) + (row.depth ? 1 : 0);
    if (!this.best || rank < this.best.rank) this.best = { row, rank };
  }

  get title(): string {
    return this.row?.title || (this.row && nameOf(this.row)) || 'Converted files';
  }

  /** The H1 and the one-line summary that open llms.txt and llms-full. */
  get opening(): string {
    const source = this.row?.url ?? 'local files';
    const summary = this.row?.description || `Markdown copies of pages from ${source}`;
    return `# ${markdownText(this.title)}\n\n> ${markdownLine(shortened(summary, MAX_SUMMARY_LENGTH))}\n`;
  }

  /** Among converted files, only an index is more than the first of many. */
  private get row(): PageRow | undefined {
    const row = this.best?.row;
    return row && (row.path === undefined || isIndex(locationOf(row))) ? row : undefined;
  }
}
