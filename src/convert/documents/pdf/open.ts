import type { PDFDocumentProxy } from 'pdfjs-dist';
import { messageOf } from '../../../errors.js';
import { bufferOf } from '../content.js';
import { getDocument, LIBRARY_FOLDER, VerbosityLevel } from './library.js';

/** The header may come after this much other data. */
const HEADER_BYTES = 4096;

export async function openPdf(bytes: Uint8Array): Promise<PDFDocumentProxy> {
  // pdf.js would make what it can of a cut file, and say nothing of the pages that are gone.
  const file = bufferOf(bytes);
  if (!file.subarray(0, HEADER_BYTES).includes('%PDF-')) throw new Error('It is not a PDF: it has no %PDF header');
  const end = file.lastIndexOf('%%EOF');
  if (end < 0 || file.includes(' obj', end)) throw new Error('The PDF is cut short: its end is missing');

  const loading = getDocument({
    // pdf.js takes over the memory that it is given.
    data: new Uint8Array(bytes),
    verbosity: VerbosityLevel.ERRORS,
    isEvalSupported: false,
    // Nothing is drawn, so a font that the file only names needs its widths and no shapes.
    useSystemFonts: true,
    cMapUrl: `${LIBRARY_FOLDER}/cmaps/`,
    standardFontDataUrl: `${LIBRARY_FOLDER}/standard_fonts/`,
    wasmUrl: `${LIBRARY_FOLDER}/wasm/`,
  });
  try {
    return await loading.promise;
  } catch (cause) {
    await loading.destroy();
    if (cause instanceof Error && cause.name === 'PasswordException')
      throw new Error('The PDF is encrypted; save a copy without the password', { cause });
    throw new Error(`The PDF is damaged: ${messageOf(cause)}`, { cause });
  }
}
