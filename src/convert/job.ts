import type { Link } from '../link.js';
import type { ContentRules, Conversion, PageSignals, Resource, Warning } from '../model.js';

export interface ConversionJob {
  readonly resource: Resource;
  readonly rules: ContentRules;
  /** Fetched frames. Each takes the place of the `<iframe>` or `<frame>` whose absolute `src` is its `name`. */
  readonly frames?: readonly Resource[];
  /** What went wrong in capturing the page; it reaches the quality account. */
  readonly warnings?: readonly Warning[];
  readonly countTokens?: boolean;
  /** Replacements for the image sources that an earlier conversion listed in `images`. */
  readonly imageTargets?: ReadonlyMap<string, string>;
  /**
   * The way from the Markdown file to the folder where the caller will save `assets`, such as `../assets/`.
   * Without it, an image inside a document leaves only its description.
   */
  readonly assetFolder?: string;
}

export type ConversionResult =
  | { readonly kind: 'converted'; readonly conversion: Conversion }
  /** No step found any text or image. */
  | {
      readonly kind: 'empty';
      readonly detail: string;
      readonly links: readonly Link[];
      readonly signals: PageSignals;
    }
  | { readonly kind: 'unsupported'; readonly detail: string }
  | {
      readonly kind: 'failed';
      readonly reason: 'conversion-failed' | 'timeout' | 'too-large';
      readonly detail: string;
    };
