import type { Element } from 'domhandler';
import type { ContentRules, Metadata, PageKind } from '../../model.js';
import type { Amendment } from '../extract/amend.js';
import type { Selection } from '../extract/index.js';
import type { Item } from '../extract/linked-data.js';
import type { ParsedPage } from '../html/parse.js';
import type { Finding } from '../quality/grade.js';

/** What a reader is given. It changes none of it. */
export interface Evidence {
  readonly page: ParsedPage;
  /** As the readers before have left it. Read from its `body`, and leave out its `unwanted`, which the user removed. */
  readonly selection: Selection;
  readonly rules: ContentRules;
  readonly metadata: Metadata;
  /** The things that the page's JSON-LD describes. */
  readonly items: readonly Item[];
}

/** What a reader found. Its amendment keeps the word counts, the doubt and `debug` true to the content. */
export interface Reading extends Amendment {
  /** Naming the kind ends the search. Without it the reading is of a part, and the next reader goes on. */
  readonly kind?: PageKind;
  /** A tree of copies. By default, what the amended selection keeps, in the page's order. */
  readonly content?: Element;
  /** A tree of copies that follows the content. `keeps` then names what it was made of. */
  readonly appended?: Element;
  /** How many readers' comments the page has. */
  readonly comments?: number;
  readonly metadata?: Metadata;
  readonly findings?: readonly Finding[];
}
