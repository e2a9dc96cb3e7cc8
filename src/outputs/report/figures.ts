import { isPage } from '../export/pages.js';
import type { Grade } from '../../model.js';
import type { ManifestRow } from '../../store/manifest.js';
import type { Status } from '../../store/record.js';

type Quality = NonNullable<ManifestRow['quality']>;
type Share = 'recall' | 'kept' | 'noise';
export type StructureKind = keyof Quality['structure']['before'];

/** A whole export in figures. */
export interface Figures {
  readonly pages: number;
  readonly grades: Readonly<Record<Grade, number>>;
  readonly partial: number;
  readonly duplicates: number;
  readonly rendered: number;
  /** Rows of the manifest. */
  readonly statuses: Readonly<Record<Status, number>>;
  /** Means over the pages that have text. */
  readonly recall: number | null;
  readonly kept: number | null;
  readonly noise: number | null;
  /** Pages on which conversion lost any word. */
  readonly lossy: number;
  readonly structure: Readonly<Partial<Record<StructureKind, { before: number; after: number }>>>;
  /** Sums over the pages whose tokens were counted. */
  readonly tokens: { readonly pages: number; readonly html: number; readonly markdown: number } | null;
}

export class FigureCounter {
  private readonly counts = { pages: 0, partial: 0, duplicates: 0, rendered: 0, lossy: 0 };
  private readonly grades = { A: 0, B: 0, C: 0 };
  private readonly statuses = { ok: 0, redirected: 0, skipped: 0, broken: 0, failed: 0, removed: 0 };
  private readonly shares = { recall: { sum: 0, of: 0 }, kept: { sum: 0, of: 0 }, noise: { sum: 0, of: 0 } };
  private readonly structure: Partial<Record<StructureKind, { before: number; after: number }>> = {};
  private readonly tokens = { pages: 0, html: 0, markdown: 0 };

  add(row: ManifestRow): void {
    this.statuses[row.status]++;
    if (!isPage(row)) return;
    this.counts.pages++;
    if (row.duplicate_of) this.counts.duplicates++;
    if (row.rendered) this.counts.rendered++;
    if (row.quality) this.addQuality(row.quality);
  }

  get figures(): Figures {
    const { counts, grades, statuses, structure, tokens } = this;
    const means = { recall: this.mean('recall'), kept: this.mean('kept'), noise: this.mean('noise') };
    return { ...counts, grades, statuses, ...means, structure, tokens: tokens.pages > 0 ? tokens : null };
  }

  private addQuality(quality: Quality): void {
    this.grades[quality.grade]++;
    if (quality.partial) this.counts.partial++;
    if ((quality.recall ?? 1) < 1) this.counts.lossy++;
    for (const name of Object.keys(this.shares) as Share[]) {
      if (quality[name] === null) continue;
      this.shares[name].sum += quality[name];
      this.shares[name].of++;
    }
    const { before, after } = quality.structure;
    for (const kind of Object.keys(before) as StructureKind[]) {
      const sums = (this.structure[kind] ??= { before: 0, after: 0 });
      sums.before += before[kind];
      sums.after += after[kind];
    }
    if (!quality.tokens) return;
    this.tokens.pages++;
    this.tokens.html += quality.tokens.html;
    this.tokens.markdown += quality.tokens.markdown;
  }

  private mean(name: Share): number | null {
    const { sum, of } = this.shares[name];
    return of === 0 ? null : Math.round((sum / of) * 1e6) / 1e6;
  }
}
