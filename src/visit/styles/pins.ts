import type { SheetAnswer, Sheets } from '../../sheet.js';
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
