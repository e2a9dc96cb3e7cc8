import { hash } from 'node:crypto';
import type { Digest } from '../../convert/styles/rule.js';
import { MAX_LINKED_SHEETS, sheetKeyOf, type SheetAnswer, type Sheets } from '../../sheet.js';
import type { SheetSource } from './source.js';

/** The sheets that a page was converted with, as its source holds them: the export stores each one's rules once. */
export type SheetPins = Readonly<Record<string, { readonly id: string } | Extract<SheetAnswer, string>>>;

export function pinsOf(sheets: Sheets): SheetPins {
  const pinOf = (sheet: SheetAnswer): SheetPins[string] => (typeof sheet === 'string' ? sheet : { id: sheet.id });
  return Object.fromEntries(Object.entries(sheets).map(([key, sheet]) => [key, pinOf(sheet)]));
}

/** Gives a stored page the very sheets that it had, whatever has become of them on the site. */
export function pinnedSheets(pins: SheetPins = {}, storedSheet?: (id: string) => string | undefined): SheetSource {
  const sheetOf = (pin: SheetPins[string]): SheetAnswer => {
    if (typeof pin === 'string') return pin;
    const json = storedSheet?.(pin.id);
    return json === undefined ? 'unread' : { id: pin.id, json };
  };
  const sheets = Object.fromEntries(Object.entries(pins).map(([key, pin]) => [key, sheetOf(pin)]));
  return { likely: () => sheets, get: () => Promise.resolve('unread') };
}

/** Whether one of the page's own sheets may arrive next time, and change it. */
export function awaitsSheet(pins: SheetPins = {}, pageUrl: string): boolean {
  const own = `${new URL(pageUrl).origin}/`;
  return Object.entries(pins).some(([key, pin]) => pin === 'failed' && key.startsWith(own));
}

/** Equal for pages that had the same sheets. */
export const digestOfPins = (pins: SheetPins | undefined): string | undefined =>
  pins && hash('sha1', JSON.stringify(pins), 'base64').slice(0, 12);

/** The pins of the same page under the sheets as they are now, or undefined if none that can be read has changed. */
export async function renewedPins(pins: SheetPins = {}, get: SheetSource['get']): Promise<SheetPins | undefined> {
  const news: Record<string, SheetAnswer> = {};
  const renew = async (url: string): Promise<void> => {
    const key = sheetKeyOf(url);
    const [pin, sheet] = [pins[key], await get(url)];
    if (pin && (typeof sheet === 'string' || (typeof pin === 'object' && pin.id === sheet.id))) return;
    news[key] = sheet;
    for (const link of typeof sheet === 'object' ? (JSON.parse(sheet.json) as Digest).imports : []) {
      const imported = sheetKeyOf(link.url);
      const hasRoom = Object.keys(news).length < MAX_LINKED_SHEETS;
      if (hasRoom && /^https?:/.test(imported) && !pins[imported] && !news[imported]) await renew(link.url);
    }
  };
  // A host that was out of reach would hold up every run.
  await Promise.all(Object.keys(pins).flatMap((key) => (pins[key] === 'failed' ? [] : renew(key))));
  return Object.keys(news).length > 0 ? { ...pins, ...pinsOf(news) } : undefined;
}
