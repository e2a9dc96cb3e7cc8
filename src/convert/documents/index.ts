import type { DocumentContent, SaveImage } from './content.js';

export { LEAD_IN, TooLargeError, type DocumentContent, type Passage, type Piece, type SaveImage } from './content.js';

/** Without `saveImage`, an image leaves only its description. */
type BinaryReader = (bytes: Uint8Array, saveImage?: SaveImage) => Promise<DocumentContent>;
type TextReader = (text: string) => Promise<DocumentContent>;

// Each reader loads its library on first use.
export const BINARY_READERS = {
  pdf: async (bytes, saveImage) => (await import('./pdf/index.js')).readPdf(bytes, saveImage),
  docx: async (bytes, saveImage) => (await import('./office/docx.js')).readDocx(bytes, saveImage),
  xlsx: async (bytes, saveImage) => (await import('./office/xlsx.js')).readXlsx(bytes, saveImage),
  pptx: async (bytes, saveImage) => (await import('./office/pptx.js')).readPptx(bytes, saveImage),
} satisfies Record<string, BinaryReader>;

export const TEXT_READERS = {
  csv: async (text) => (await import('./csv.js')).readCsv(text, ','),
  tsv: async (text) => (await import('./csv.js')).readCsv(text, '\t'),
  markdown: async (text) => (await import('./markdown.js')).readMarkdown(text, 'markdown'),
  text: async (text) => (await import('./markdown.js')).readMarkdown(text, 'text'),
  json: async (text) => (await import('./json.js')).readJson(text),
} satisfies Record<string, TextReader>;
