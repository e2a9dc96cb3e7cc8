import type { SourceInfo } from '../model.js';
import { decode, encodingWarnings } from './decode.js';
import { BINARY_READERS, TEXT_READERS, type DocumentContent, type Piece, type SaveImage } from './documents/index.js';
import { dataImagesOf, finishDraft, keepAll } from './draft.js';
import { descend, type Step } from './fallbacks.js';
import { parseIndexed } from './html/parse.js';
import { assetOf, type Image } from './image.js';
import { inspect, type Inspection } from './inspect/index.js';
import type { ConversionJob, ConversionResult } from './job.js';
import { MEDIA_TYPES, type Format } from './media-type.js';
import { PassThrough } from './pass-through.js';
import { JoinedPieces, type ConvertedPiece } from './pieces.js';
import { PlainRows } from './plain-rows.js';
import { paragraphsOf } from './plain-text.js';

/** Until the writer puts its file's path there, an image inside a document goes by a URL that nothing can serve. */
const EMBEDDED = 'https://embedded.invalid/';
/** A saved log keeps its colours. Without its first character, which is dropped, the rest would stand as text. */
// eslint-disable-next-line no-control-regex
const TERMINAL_CODE = /\x1b\[[\d;:?]*[A-Za-z]/g;

type DocumentFormat = Exclude<Format, 'html'>;
type PieceResult = ConvertedPiece | Exclude<ConversionResult, { kind: 'converted' }>;

/** A document is all content, so nothing is extracted from it: it is written whole or, failing that, as plain text. */
export async function convertDocument(
  format: DocumentFormat,
  job: ConversionJob,
  deadline: number,
): Promise<ConversionResult> {
  const embedded = new Map<string, Image>();
  const saveImage: SaveImage = (bytes, extension) => {
    const asset = assetOf(bytes, extension);
    embedded.set(EMBEDDED + asset.name, asset);
    return EMBEDDED + asset.name;
  };
  const { pieces, metadata, warnings, definitions, encoding } = await read(
    format,
    job,
    job.assetFolder === undefined ? undefined : saveImage,
  );
  const source: SourceInfo = { type: MEDIA_TYPES[format], size: job.resource.bytes.length };
  const typed = new PassThrough();
  const joined = new JoinedPieces();

  const convertPiece = async ({ html, passages }: Piece): Promise<PieceResult> => {
    let inspection: Inspection | undefined;
    let words = 0;
    const step = (name: 'whole-page' | 'plain-text'): Step => ({
      name,
      async run(attempts, inTime) {
        const page = inTime(() => parseIndexed(`<body>${html}`, job.resource.url));
        // A document that looks like a sign-in page or an empty shell is neither.
        const { signals, ...found } = inspection ?? inTime(() => inspect(page, job.resource, job.isSaved));
        inspection = { ...found, signals: { scripts: [], frames: [], refreshTo: signals.refreshTo } };
        const isWhole = name === 'whole-page';
        const extraction = inTime(() => keepAll(isWhole ? page.body : paragraphsOf(page.document)));
        words = extraction.keptWords;
        if (job.savesImages)
          for (const [src, image] of await dataImagesOf(extraction.content)) embedded.set(src, image);
        const passThrough = isWhole && passages ? typed.write.bind(typed, passages) : undefined;
        const draft = {
          source,
          inspection,
          metadata,
          extraction: { ...extraction, warnings: [...warnings], definitions },
          embedded,
          passThrough,
        };
        return inTime(() => finishDraft(draft, job, attempts));
      },
    });
    const steps = [step('whole-page'), step('plain-text')];
    const result = await descend({ steps, size: html.length, deadline, inspection: () => inspection! });
    return result.kind === 'converted' ? { ...result, words } : result;
  };

  const addRows = async (piece: Piece, rows: PlainRows): Promise<boolean> => {
    const table = joined.endsWithHtmlTable ? undefined : rows.markedTable();
    const result = table && (await convertPiece(table));
    const marked = result?.kind === 'converted' ? result : undefined;
    const markdown = joined.endsWithHtmlTable ? rows.asHtml() : rows.asPipes(marked?.conversion.markdown);
    if (markdown) joined.addIntact(piece, markdown, { tables: 1, rows: piece.rows!.length + 1 }, marked);
    return markdown !== undefined;
  };

  /** Adds a later piece of which little or nothing needs the writer, and says whether this was one. */
  const addPlain = async (piece: Piece): Promise<boolean> => {
    const { markdown, passages, rows } = piece;
    if (rows) return addRows(piece, new PlainRows(rows));
    if (markdown) joined.addIntact(piece, markdown, { codeBlocks: 1 });
    else if (passages && typed.passesAsProse(passages)) joined.addIntact(piece, typed.write(passages, {}));
    else return false;
    return true;
  };

  let empty: ConversionResult | undefined;
  for (const piece of pieces) {
    if (!joined.isEmpty && (await addPlain(piece))) continue;
    const result = await convertPiece(piece);
    if (result.kind === 'failed') return result;
    if (result.kind === 'converted') joined.add(piece, result);
    else empty = result;
  }
  if (joined.isEmpty) return empty ?? convertPiece({ html: '' });
  const conversion = joined.whole((markdown) => encodingWarnings(markdown, job.resource, encoding));
  return { kind: 'converted', conversion: { ...conversion, source: { ...source, ...(encoding && { encoding }) } } };
}

async function read(
  format: DocumentFormat,
  { resource }: ConversionJob,
  saveImage?: SaveImage,
): Promise<DocumentContent & { encoding?: string }> {
  if (isBinary(format)) {
    if (resource.bytes.length === 0) throw new Error('It is an empty file');
    return BINARY_READERS[format](resource.bytes, saveImage);
  }
  const { text, encoding, warnings } = decode(resource, 'text');
  const content = await TEXT_READERS[format](text.replace(TERMINAL_CODE, ''));
  return { ...content, encoding, warnings: [...warnings, ...content.warnings] };
}

function isBinary(format: DocumentFormat): format is keyof typeof BINARY_READERS {
  return format in BINARY_READERS;
}
