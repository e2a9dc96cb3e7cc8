import type { Link } from '../link.js';
import type { ContentRules, Conversion, PageSignals, Resource, Warning } from '../model.js';
import type { ImageSlot } from './image-slots.js';
import type { Losses } from './quality/grade.js';
import type { TemplateProfile } from '../template.js';

export interface ConversionJob {
  readonly resource: Resource;
  readonly rules: ContentRules;
  /** Fetched frames. Each takes the place of the `<iframe>` or `<frame>` whose absolute `src` is its `name`. */
  readonly frames?: readonly Resource[];
  /** Set by a caller that can fetch frames, to those that it has tried. The job may then end with `needsFrames`. */
  readonly triedFrames?: readonly string[];
  /** What went wrong in capturing the page; it reaches the quality account. */
  readonly warnings?: readonly Warning[];
  /** What the page's site has shown of its template. With it, the conversion gives the page's imprint. */
  readonly template?: TemplateProfile;
  /** It comes from a file, so nothing will follow its links or run its scripts. */
  readonly isSaved?: boolean;
  readonly countTokens?: boolean;
  /**
   * The way from the Markdown file to the folder where the caller will save `assets`, such as `../assets/`.
   * Without it, an image inside a document leaves only its description.
   */
  readonly assetFolder?: string;
  /** Makes assets of `data:` images too, and gives the `imageSlots` of the others. */
  readonly savesImages?: boolean;
}

/** A conversion with what a visit needs to amend it, and to judge another copy by it. */
export interface AuditedConversion extends Conversion {
  readonly losses: Losses;
  readonly warnings: readonly Warning[];
  readonly imageSlots: readonly ImageSlot[];
  /** On a page with scripts, the visible text that extraction dropped. */
  readonly leftOut: string;
}

export type ConversionResult =
  | { readonly kind: 'converted'; readonly conversion: AuditedConversion }
  /** No step found any text or image, or none was tried since the page's sheets or frames have to come first. */
  | {
      readonly kind: 'empty';
      readonly detail: string;
      readonly links: readonly Link[];
      readonly signals: PageSignals;
      readonly needsFrames?: true;
      readonly needsSheets?: true;
    }
  | { readonly kind: 'unsupported'; readonly detail: string }
  | {
      readonly kind: 'failed';
      readonly reason: 'conversion-failed' | 'timeout' | 'too-large';
      readonly detail: string;
    };

/** Leaves out what is of no use once the page is final. */
export const finalOf = ({ losses, warnings, imageSlots, leftOut, ...final }: AuditedConversion): Conversion => final;
