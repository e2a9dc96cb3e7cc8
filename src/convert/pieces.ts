import { mergeLinks, type Link } from '../link.js';
import type { Asset, Heading, Structure, Warning } from '../model.js';
import { LEAD_IN, type Piece } from './documents/index.js';
import type { ImageSlot } from './image-slots.js';
import type { AuditedConversion } from './job.js';
import { gradeOf, type Losses, type Passages } from './quality/grade.js';
import { MAX_SAMPLES } from './quality/thresholds.js';
import { wordsOf } from './text/words.js';

type Counts = Partial<Structure>;

export interface ConvertedPiece {
  readonly kind: 'converted';
  readonly conversion: AuditedConversion;
  /** Its weight in the account. */
  readonly words: number;
}

/** For each form of a block: how the Markdown of its earlier part ends, and the lead-in of the part that continues it. */
const SEAMS: Record<NonNullable<Piece['continues']>, (readonly [end: RegExp, leadIn: RegExp])[]> = {
  table: [
    [/(\n<\/tbody>)?\n<\/table>\n*$/, /^\n*<table>\n(<tbody>\n)?<tr>.*?<\/tr>/],
    [/(?<!<\/table>\n*)\n*$/, /^\n*(?!<table>).+\n[ |:-]+(?=\n)/],
  ],
  paragraph: [[/\n*$/, new RegExp(`^\\n*${LEAD_IN}.*?${LEAD_IN}`)]],
  code: [[new RegExp(`${LEAD_IN}\`*${LEAD_IN}\\n\`+$`), new RegExp(`^\`+\\w*\\n${LEAD_IN}\`*${LEAD_IN}`)]],
};
/** What a continued block must not count again. */
const REPEATED = { table: { tables: -1, rows: -1 }, paragraph: {}, code: { codeBlocks: -1 } };
const LONGEST_END = 60;
const TABLE_TAG = /<\/?t\w+>/g;

/** Joins the conversions of a document's pieces into the one that it would have given as a whole. */
export class JoinedPieces {
  /** Of the pieces so far, but for what the lists below hold. */
  private sum?: AuditedConversion;
  private words = 0;
  /** The places of the texts that came through whole, each with the words in it that the writer has accounted for. */
  private readonly intact = new Map<number, number>();
  /** To be added to the structure, both before and after. */
  private readonly counts: Counts = {};
  private readonly links = new Set<Link>();
  private readonly headings: Heading[] = [];
  private readonly warnings = new Map<string, Warning>();
  private readonly assets = new Map<string, Asset>();
  private readonly texts: string[] = [];
  private readonly imageSlots: ImageSlot[] = [];
  private length = 0;
  private endsAsTyped = false;

  get isEmpty(): boolean {
    return !this.sum;
  }

  get endsWithHtmlTable(): boolean {
    return !!this.texts.at(-1)?.endsWith('\n</table>');
  }

  add(piece: Piece, converted: ConvertedPiece): void {
    const { markdown, attempts, imageSlots } = converted.conversion;
    this.addText(piece, markdown, piece.passages !== undefined && attempts.length === 1, imageSlots);
    this.addAccount(converted);
  }

  /**
   * Adds a later piece in which nothing could be lost.
   * @param cells a table of those of its cells that did need the writer.
   */
  addIntact(piece: Piece, markdown: string, counts: Counts = {}, cells?: ConvertedPiece): void {
    if (!markdown) return;
    this.addText(piece, markdown, piece.passages !== undefined);
    this.intact.set(this.texts.length - 1, wordsOf(cells?.conversion.markdown ?? '').length);
    addTo(this.counts, counts);
    if (!cells) return;
    this.addAccount(cells);
    const { tables, rows } = cells.conversion.losses.structure.after;
    addTo(this.counts, { tables: -tables, rows: -rows });
  }

  private addAccount({ conversion, words }: ConvertedPiece): void {
    const { links, headings = [], warnings, assets, metadata, attempts, losses } = conversion;
    for (const link of links) this.links.add(link);
    for (const heading of headings) this.headings.push(heading);
    for (const warning of warnings) this.warnings.set(warning.message, warning);
    for (const asset of assets) this.assets.set(asset.name, asset);
    const { sum = conversion } = this;
    this.sum = {
      ...sum,
      metadata: sum.metadata.title ? sum.metadata : metadata,
      attempts: attempts.length > sum.attempts.length ? attempts : sum.attempts,
      losses: this.sum ? sumOf(sum.losses, losses, words / (this.words + words || 1)) : losses,
    };
    this.words += words;
  }

  whole(warningsOf: (markdown: string) => Warning[]): AuditedConversion {
    const sum = this.sum!;
    const { before, after } = sum.losses.structure;
    const losses = {
      ...sum.losses,
      ...this.sharesWithIntact(sum.losses),
      structure: { before: addTo({ ...before }, this.counts), after: addTo({ ...after }, this.counts) },
    };
    const markdown = this.texts.splice(0).join('').trimEnd();
    const warnings = [...this.warnings.values(), ...warningsOf(markdown)];
    return {
      ...sum,
      markdown,
      headings: this.headings.length > 0 ? this.headings : undefined,
      links: mergeLinks([...this.links], []),
      losses,
      quality: gradeOf(losses, warnings),
      warnings,
      assets: [...this.assets.values()],
      imageSlots: this.imageSlots,
    };
  }

  /** Counting the intact words takes a fifth of the time, and changes nothing where nothing was lost. */
  private sharesWithIntact(shares: Shares): Shares | undefined {
    if (shares.recall === 1 && shares.noise === 0) return undefined;
    let words = 0;
    for (const [at, written] of this.intact) words += wordsOf(this.texts[at]!.replace(TABLE_TAG, ' ')).length - written;
    return words > 0 ? meansOf(shares, INTACT, words / (this.words + words)) : undefined;
  }

  private addText({ continues }: Piece, markdown: string, isAsTyped: boolean, slots: readonly ImageSlot[] = []): void {
    const before = this.texts.pop() ?? '';
    const ending = before.slice(-LONGEST_END);
    const seam =
      continues && before
        ? SEAMS[continues].find(([end, start]) => end.test(ending) && start.test(markdown))
        : undefined;
    const gap = seam || !before || (isAsTyped && this.endsAsTyped) ? '' : '\n\n';
    const kept = before.slice(0, before.length - (seam?.[0].exec(ending)![0].length ?? 0));
    const skipped = seam?.[1].exec(markdown)![0].length ?? 0;
    const shift = this.length - before.length + kept.length + gap.length - skipped;
    for (const { url, start, end } of slots)
      if (start >= skipped) this.imageSlots.push({ url, start: start + shift, end: end + shift });
    // A slice would keep the lead-in's two bytes a letter, and pass them on to the whole text and to each copy of it.
    this.texts.push(kept + gap, Buffer.from(markdown.slice(skipped)).toString());
    this.length = shift + markdown.length;
    this.endsAsTyped = isAsTyped;
    if (seam) addTo(this.counts, REPEATED[continues!]);
  }
}

function addTo<Sum extends Counts>(sum: Sum, counts: Counts): Sum {
  const totals: Partial<Record<string, number>> = sum;
  for (const [kind, count] of Object.entries(counts)) totals[kind] = (totals[kind] ?? 0) + count;
  return sum;
}

type Shares = Pick<Losses, 'recall' | 'noise' | 'kept'>;
const INTACT: Shares = { recall: 1, noise: 0, kept: 1 };

/** @param weight the second's share of the words. */
function meansOf(first: Shares, second: Shares, weight: number): Shares {
  const mean = (share: keyof Shares): number | null => {
    const [a, b] = [first[share], second[share]];
    return a === null || b === null ? (a ?? b) : a + (b - a) * weight;
  };
  return { recall: mean('recall'), noise: mean('noise'), kept: mean('kept') };
}

/** Nothing is extracted from a document, so only what conversion lost adds up. */
function sumOf(first: Losses, second: Losses, weight: number): Losses {
  const passages = (kind: 'lostPassages' | 'shiftedCells'): Passages => ({
    count: first[kind].count + second[kind].count,
    samples: [...first[kind].samples, ...second[kind].samples].slice(0, MAX_SAMPLES),
  });
  const structure = (side: 'before' | 'after'): Structure =>
    addTo({ ...first.structure[side] }, second.structure[side]);
  return {
    ...first,
    ...meansOf(first, second, weight),
    lostWords: first.lostWords + second.lostWords,
    addedWords: first.addedWords + second.addedWords,
    drawings: first.drawings + second.drawings,
    lostPassages: passages('lostPassages'),
    shiftedCells: passages('shiftedCells'),
    structure: { before: structure('before'), after: structure('after') },
    steps: second.steps.length > first.steps.length ? second.steps : first.steps,
  };
}
