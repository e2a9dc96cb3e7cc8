import { sheetKeyOf, type SheetAnswer, type Sheets } from '../../sheet.js';
import type { SheetSource } from './source.js';

/** A server's session lives for days, and sites change their sheets. */
const KEPT_MS = 10 * 60_000;
const MAX_REMEMBERED = 300;
const MAX_OFFERED = 40;

/** A map that forgets everything now and then. */
export class Forgetful<Value> {
  readonly #values = new Map<string, Value>();
  #since = Date.now();

  get values(): Map<string, Value> {
    if (this.#values.size > MAX_REMEMBERED || Date.now() - this.#since > KEPT_MS) {
      this.#values.clear();
      this.#since = Date.now();
    }
    return this.#values;
  }
}

/** Reads a sheet once for all the pages that ask for it. */
export class SheetReads {
  readonly #reads = new Forgetful<Promise<SheetAnswer>>();

  once(url: string, read: (url: string) => Promise<SheetAnswer>): Promise<SheetAnswer> {
    const [{ values }, key] = [this.#reads, sheetKeyOf(url)];
    if (!values.has(key)) values.set(key, read(url));
    return values.get(key)!;
  }
}

/** The sheets that each origin's last pages used, which its next page will probably use too. */
export class RecentSheets {
  readonly #byOrigin = new Forgetful<Sheets>();

  sourceFor(pageUrl: string, get: SheetSource['get']): SheetSource {
    const origin = URL.parse(pageUrl)?.origin ?? '';
    const likely = (): Sheets => this.#byOrigin.values.get(origin) ?? {};
    const used = (sheets: Sheets): void => {
      const [before, keys] = [likely(), Object.keys(sheets)];
      if (keys.every((key) => key in before)) return;
      const latest = Object.entries({ ...sheets, ...before }).slice(0, Math.max(MAX_OFFERED, keys.length));
      this.#byOrigin.values.set(origin, Object.fromEntries(latest));
    };
    return { likely, get, used };
  }
}
