import { DomUtils } from 'htmlparser2';
import { extractionOf, scorePage, selectScored } from '../../../src/convert/extract/index.js';
import type { Model } from '../../../src/convert/extract/model.js';
import { parsePage } from '../../../src/convert/parse-page.js';
import { textOf } from '../../../src/convert/html/walk.js';

export const PROSE = [
  'The river rises in the northern hills and runs for ninety miles before it meets the sea. Along the way it turns the wheels of eleven mills, most of which were built in the same decade.',
  'Each mill kept a book of the grain that it ground, and those books survive. They show that the harvest failed twice, and that the millers lent flour to the villages both times.',
  'Today only one wheel still turns. Its keeper opens the sluice on Saturdays, and sells the flour at the door to anyone who brings a bag of their own.',
];

const links = (labels: string[]) => labels.map((label, at) => `<li><a href="/to/${at}">${label}</a></li>`).join('');
export const MENU = `<nav><ul>${links(['Home', 'Pricing', 'Careers', 'Contact'])}</ul></nav>`;
export const FOOTER = '<footer><p>Copyright 2026 Example Ltd. All rights reserved.</p></footer>';

/** A fragment inside an ordinary article on a plain site. */
export const article = (fragment: string) => `<!doctype html><title>River mills</title><body>${MENU}
  <main><article><h1>River mills</h1><p>${PROSE[0]}</p><p>${PROSE[1]}</p>${fragment}<p>${PROSE[2]}</p></article></main>
  ${FOOTER}`;

/** The same on a news site: social tags, long menus, teasers and readers' comments. */
export function newsPage(fragment = '', { title = 'River mills', prose = PROSE } = {}) {
  const sections = Array.from({ length: 30 }, (_, at) => `Section ${at}`);
  const teaser = (at: number) => `<div class="card teaser"><a href="/news/${at}"><img src="/teaser${at}.jpg">
    <h3 class="card-title">Another story ${at} that you may have missed</h3></a></div>`;
  const comment = (at: number) => `<li class="comment"><div class="comment-author">Reader ${at}</div>
    <div class="comment-body"><p>Thanks for writing this, I went there ${at} years ago and loved it!</p></div></li>`;
  return `<!doctype html><title>${title} | Daily Example</title><meta property="og:type" content="article">
    <body><header class="site-header"><nav class="main-menu"><ul>${links(sections)}</ul></nav></header>
    <div class="container"><article class="post"><h1 class="entry-title">${title}</h1><div class="entry-content">
    <p>${prose[0]}</p><p>${prose[1]}</p>${fragment}<p>${prose[2]}</p></div></article>
    <div class="related-posts"><h2>Related posts</h2>${[1, 2, 3, 4].map(teaser).join('')}</div>
    <div id="comments" class="comments-area"><h2>3 comments</h2><ol class="comment-list">${[2, 3, 4].map(comment).join('')}</ol></div>
    </div>${FOOTER}`;
}

export function extract(html: string, rules = {}, model?: Model) {
  const extraction = extractionOf(selectScored(scorePage(parsePage({ html }), rules, model)));
  const text = textOf(extraction.content).replace(/\s+/g, ' ').trim();
  return {
    ...extraction,
    text,
    get html() {
      return DomUtils.getInnerHTML(extraction.content, { encodeEntities: 'utf8' });
    },
  };
}
