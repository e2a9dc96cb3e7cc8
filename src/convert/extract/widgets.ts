import type { Block } from './block.js';
import type { Box } from './box.js';
import { anyOf, Seed } from './tokens.js';

const TEASER_WORDS = 'related recommended popular trending sponsored advertisement newsletter author';
/** A class named "latest" may be a manual's version. */
const hasTeaserWord = anyOf(`${TEASER_WORDS} recent latest`, Seed.text);
const hasPleaWord = anyOf('newsletter newsletters subscribe unsubscribe inbox privacy', Seed.text);
/** "nav", "menu" and "promo" are left out: authors' cards bear those names too. */
const hasWidgetName = anyOf(
  `${TEASER_WORDS} share sharing social subscribe advert ad ads cookie cookies feedback search pagination pager
  prev breadcrumb breadcrumbs sidebar sphinxsidebar footer navfooter bio byline meta tags`,
  Seed.name,
);

/** A widget is what a template sets into the content: teasers, buttons, a byline. */
export const isNamedAsWidget = ({ tokens }: Box): boolean => hasWidgetName(tokens);

export const headsWidget = ({ wordTokens }: Block): boolean => hasTeaserWord(wordTokens);

/** Whether the text asks for the reader's address. */
export const isSignupPrompt = ({ wordTokens }: Block): boolean => hasPleaWord(wordTokens);
