import type { Store } from '../../store/index.js';
import { quotesIn, SHARED_FILE } from '../../store/template/shared-file.js';
import { markdownText, shortened } from '../export/markdown-text.js';
import { LISTED } from './findings.js';
import { counted, number } from './wording.js';

const MAX_TEXT_LENGTH = 120;

/** What the sites' profiles did, as blocks of Markdown. */
export function describeTemplate(store: Store): string[] {
  const quotes = quotesIn(store);
  const { touched } = store.imprints;
  const dropped = [...new Set(quotes.flatMap((quote) => quote.dropped))];
  const listed = dropped.slice(0, LISTED).map((text) => `- “${markdownText(shortened(text, MAX_TEXT_LENGTH))}”`);
  if (dropped.length > LISTED) listed.push(`- and ${number(dropped.length - LISTED)} more`);
  const compilations = store.sql.value<number>(
    `SELECT count(*) FROM records WHERE record ->> '$.page.kind' = 'compilation'`,
  )!;
  const volatile = store.records.meta<string[]>('volatileSpots')?.length ?? 0;
  return [
    quotes.some(({ markdown }) => markdown) &&
      `The menus, footers and other boxes that most pages share are left out of them, and stand once in [${SHARED_FILE}](${SHARED_FILE}).`,
    touched > 0 &&
      `Comparing pages changed the content or the heading of ${counted(touched, 'page')}. \`--no-template\` overrules that.`,
    listed.length > 0 && 'Only the comparison showed these to be the site’s own:',
    listed.join('\n'),
    volatile > 0 &&
      `Counters, time stamps and teasers that changed on most pages, and no longer count as a change: ${number(volatile)}.`,
    compilations > 0 && `Compilations, whose text nearly all stands in other pages: ${counted(compilations, 'page')}.`,
  ].filter((block): block is string => Boolean(block));
}
