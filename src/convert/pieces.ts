import { mergeLinks, type Link } from '../link.js';
import type { Asset, Heading, Structure, Warning } from '../model.js';
import { LEAD_IN, type Piece } from './documents/index.js';
import type { ImageSlot } from './image-slots.js';
import type { AuditedConversion } from './job.js';
import { gradeOf, type Losses, type Passages } from './quality/grade.js';
import { MAX_SAMPLES } from './quality/thresholds.js';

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
const REPEATED = { table: ['tables', 'rows'], paragraph: [], code: ['codeBlocks'] } as const;
const LONGEST_END = 60;

/** Joins the conversions of a document's pieces into the one that it would have given as a whole. */
export class JoinedPieces {
  /** Of the pieces so far, but for what the lists below hold. */
  private sum?: AuditedConversion;
  private words = 0;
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

  add(piece: Piece, conversion: AuditedConversion, words: number): void {
    const { links, headings = [], warnings, assets, metadata, attempts } = conversion;
    const isSeamless = this.addText(piece, conversion);
    const losses = isSeamless ? withOneLess(REPEATED[piece.continues!], conversion.losses) : conversion.losses;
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
    const markdown = this.texts.join('').trimEnd();
    const warnings = [...this.warnings.values(), ...warningsOf(markdown)];
    return {
      ...sum,
      markdown,
      headings: this.headings.length > 0 ? this.headings : undefined,
      links: mergeLinks([...this.links], []),
      quality: gradeOf(sum.losses, warnings),
      warnings,
      assets: [...this.assets.values()],
      imageSlots: this.imageSlots,
    };
  }

  /** Says whether the piece's first block became part of the last one. */
  private addText({ continues, passages }: Piece, conversion: AuditedConversion): boolean {
    const { markdown, losses } = conversion;
    const before = this.texts.pop() ?? '';
    const ending = before.slice(-LONGEST_END);
    const seam =
      continues && before
        ? SEAMS[continues].find(([end, start]) => end.test(ending) && start.test(markdown))
        : undefined;
    const isAsTyped = passages !== undefined && losses.steps.length === 1;
    const gap = seam || !before || (isAsTyped && this.endsAsTyped) ? '' : '\n\n';
    const kept = before.slice(0, before.length - (seam?.[0].exec(ending)![0].length ?? 0));
    const skipped = seam?.[1].exec(markdown)![0].length ?? 0;
    const shift = this.length - before.length + kept.length + gap.length - skipped;
    for (const { url, start, end } of conversion.imageSlots)
      if (start >= skipped) this.imageSlots.push({ url, start: start + shift, end: end + shift });
    this.texts.push(kept + gap, markdown.slice(skipped));
    this.length = shift + markdown.length;
    this.endsAsTyped = isAsTyped;
    return seam !== undefined;
  }
}

function withOneLess(kinds: readonly (keyof Structure)[], losses: Losses): Losses {
  const less = (counts: Structure): Structure => ({
    ...counts,
    ...Object.fromEntries(kinds.map((kind) => [kind, counts[kind] - 1])),
  });
  return { ...losses, structure: { before: less(losses.structure.before), after: less(losses.structure.after) } };
}

/**
 * Nothing is extracted from a document, so only what conversion lost adds up.
 * @param weight the second's share of the words.
 */
function sumOf(first: Losses, second: Losses, weight: number): Losses {
  const mean = (share: 'recall' | 'noise' | 'kept'): number | null => {
    const [a, b] = [first[share], second[share]];
    return a === null || b === null ? (a ?? b) : a + (b - a) * weight;
  };
  const passages = (kind: 'lostPassages' | 'shiftedCells'): Passages => ({
    count: first[kind].count + second[kind].count,
    samples: [...first[kind].samples, ...second[kind].samples].slice(0, MAX_SAMPLES),
  });
  const structure = (side: 'before' | 'after'): Structure => {
    const counts = { ...first.structure[side] };
    for (const kind of Object.keys(counts) as (keyof Structure)[]) counts[kind] += second.structure[side][kind];
    return counts;
  };
  return {
    ...first,
    recall: mean('recall'),
    noise: mean('noise'),
    kept: mean('kept'),
    lostWords: first.lostWords + second.lostWords,
    addedWords: first.addedWords + second.addedWords,
    drawings: first.drawings + second.drawings,
    lostPassages: passages('lostPassages'),
    shiftedCells: passages('shiftedCells'),
    structure: { before: structure('before'), after: structure('after') },
    steps: second.steps.length > first.steps.length ? second.steps : first.steps,
  };
}
