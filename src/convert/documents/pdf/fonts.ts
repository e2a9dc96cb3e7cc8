import type { PDFPageProxy } from 'pdfjs-dist';
import type { TextItem } from 'pdfjs-dist/types/src/display/api.js';

const BOLD_NAME = /bold|black|heavy|demi|-medi|[a-z]bx|cmb\d|-bd|[a-z]TB$/i;
const MONOSPACE_NAME =
  /mono(?!type)|courier|consol|menlo|typewriter|nimbusmon|cursor|(cm|sf|ec|tx|cms[li])tt|sourcecode/i;
const FORMULA_NAME = /^(cm|lm|tx|px|eu|mt)ex|MathExtension/i;

export interface Font {
  readonly bold: boolean;
  readonly monospace: boolean;
  /** The font of large brackets, sums and integrals. */
  readonly isFormula: boolean;
}

/** Adds the fonts that `items` are the first to use. Their names are known only once a page's drawing is read. */
export async function learnFonts(
  page: PDFPageProxy,
  items: readonly TextItem[],
  fonts: Map<string, Font>,
): Promise<void> {
  const unknown = new Set(items.map(({ fontName }) => fontName).filter((id) => !fonts.has(id)));
  if (unknown.size > 0) await page.getOperatorList();
  for (const id of unknown) {
    const font = (page.commonObjs.has(id) ? page.commonObjs.get(id) : {}) as { name?: string };
    const name = font.name?.replace(/^[A-Z]{6}\+/, '') ?? '';
    fonts.set(id, {
      bold: BOLD_NAME.test(name),
      monospace: MONOSPACE_NAME.test(name),
      isFormula: FORMULA_NAME.test(name),
    });
  }
}
