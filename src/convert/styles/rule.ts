// Exports store digested sheets, so a change to `Digest` must leave the stored ones readable.

/** All that conversion wants to know of an element's style. */
export interface Style {
  display?: string;
  visibility?: string;
  /** `none`, or any other value when the element is cut away or moved off the screen. */
  clip?: string;
  whiteSpace?: string;
  /** `monospace`, the only family that is noted. */
  font?: string;
  direction?: string;
  marker?: string;
  cursor?: string;
  /** Noted only where the same rule hides the element, which the animation may then show. */
  animation?: string;
}

export type Property = keyof Style;

export interface Declarations {
  readonly style: Style;
  readonly important?: readonly Property[];
}

/** One selector, and what it sets. */
export interface StyleRule extends Declarations {
  readonly selector: string;
  /** What any element that it matches must have: `#id`, `.class`, a tag's name or `*`. */
  readonly key: string;
  /** A `.class` or an `[attribute` that must stand somewhere in the page for it to match. */
  readonly needs?: string;
  readonly specificity: number;
  /** The selector less the states that a reader or a script switches, if it names any. */
  readonly stateless?: string;
  /** It holds only on some screens. */
  readonly isConditional?: boolean;
  readonly layer?: string;
}

/** How a page or a sheet takes in another sheet. */
export interface SheetLink extends Pick<StyleRule, 'isConditional' | 'layer'> {
  readonly url: string;
}

export interface Digest {
  readonly imports: readonly SheetLink[];
  readonly rules: readonly StyleRule[];
}
