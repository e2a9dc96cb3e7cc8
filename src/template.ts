/** What a site's pages have shown of their template. It is plain data, so it can cross threads and machines. */
export interface TemplateProfile {
  /** Equal for equal profiles. */
  readonly id: string;
  /** The places that hold nothing but the site's own boxes. */
  readonly ownPlaces: readonly number[];
  /** The places that hold such boxes and content too, so that only the text tells them apart. */
  readonly mixedPlaces: readonly number[];
  /** The fingerprints of the blocks in those boxes. */
  readonly ownBlocks: readonly number[];
  /** The places where pages differ. */
  readonly contentPlaces: readonly number[];
  /** The only places where they do, so that these are content whatever their markup says. */
  readonly solePlaces: readonly number[];
  /** The texts of the H1s that name the site. */
  readonly siteNames: readonly number[];
  /** Asks the conversion to quote the blocks with these fingerprints, as far as it leaves them out. */
  readonly quoted?: readonly number[];
}

export const NO_TEMPLATE: TemplateProfile = {
  id: '',
  ownPlaces: [],
  mixedPlaces: [],
  ownBlocks: [],
  contentPlaces: [],
  solePlaces: [],
  siteNames: [],
};

/** What a conversion under a profile gives beside its page. */
export interface TemplateUse {
  /** Packed. No profile has a part in it. */
  readonly imprint: Uint8Array;
  readonly shape: number;
  /** The size of its passages, and the smallest of their hashes. */
  readonly size: number;
  readonly sketch: readonly number[];
  /** The profile's `id`. */
  readonly profile: string;
  /** A digest of what the profile did to the page; empty when it did nothing. */
  readonly effect: string;
  readonly quote?: Quote;
}

export interface Quote {
  readonly markdown: string;
  /** The texts that would have stayed without the profile. */
  readonly dropped: readonly string[];
}
