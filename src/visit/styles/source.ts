import type { ConversionJob, ConversionResult } from '../../convert/job.js';
import { sheetKeyOf, type Sheet, type SheetAnswer, type Sheets } from '../../sheet.js';

export const MAX_SHEET_BYTES = 5 * 1024 * 1024;

/** The CSS parser loads with the first sheet. */
export const readSheet = async (bytes: Uint8Array, url: string): Promise<Sheet> =>
  (await import('../../convert/styles/digest.js')).sheetOf(bytes, url);

/** Where a conversion's linked sheets come from: the site, a saved page's folder or an export. */
export interface SheetSource {
  /** What the links to sheets start from, when that is not the page's URL. */
  readonly base?: string;
  /** It has no sheet to give, so a conversion need not stop to ask. */
  readonly isEmpty?: boolean;
  /** Sheets that the page probably uses. Offering them spares parsing it twice, and never changes the result. */
  likely(): Sheets;
  get(url: string): Promise<SheetAnswer>;
  /** Told of the sheets that a conversion used. */
  used?(sheets: Sheets): void;
}

/** Converts a job with the sheets that its page links to, and those that they import. */
export async function convertStyled(
  plain: ConversionJob,
  source: SheetSource,
  convert: (job: ConversionJob) => Promise<ConversionResult>,
): Promise<{ job: ConversionJob; result: ConversionResult }> {
  const sheets = { ...source.likely() };
  const styles = { sheets, base: source.base, canFetch: !source.isEmpty, keepsHidden: plain.rules.keepHidden };
  const job = { ...plain, resource: { ...plain.resource, styles } };
  for (;;) {
    const result = await convert(job);
    const signals = result.kind === 'converted' ? result.conversion.signals : 'signals' in result && result.signals;
    const urls = (signals && signals.sheets) || [];
    // A site's sign-in page has sheets of its own, and is not exported.
    const isWall = !!signals && !!signals.wall && !source.base;
    if (!('needsSheets' in result)) {
      if (urls.length > 0 && !isWall)
        source.used?.(Object.fromEntries(urls.map(sheetKeyOf).map((key) => [key, sheets[key]!])));
      return { job, result };
    }
    await Promise.all(urls.map(async (url) => (sheets[sheetKeyOf(url)] ??= isWall ? 'unread' : await source.get(url))));
  }
}
