import { Readability } from '@mozilla/readability';
import { Defuddle } from 'defuddle/node';
import { parseHTML } from 'linkedom';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse, serialize } from 'parse5';
import { parseHtml } from '../../src/convert/html/parse.js';
import { CACHE, type Page } from './corpus.js';
import { readingOf, type Reading } from './reading.js';

/** Each gives the HTML of the content. Without `useAsync`, Defuddle makes no request. */
const PEERS = {
  Readability: (html: string) => new Readability(parseHTML(html).document).parse()?.content ?? '',
  Defuddle: async (html: string, url: string) => (await Defuddle(html, url, { useAsync: false })).content,
};
export type Peer = keyof typeof PEERS;
export const PEER_NAMES = Object.keys(PEERS) as Peer[];

async function run(peer: Peer, html: string, url: string): Promise<string> {
  try {
    // linkedom does not repair markup, so the peers get it as a browser would have built it.
    return await PEERS[peer](serialize(parse(html)), url);
  } catch {
    // A peer that throws has found nothing.
    return '';
  }
}

/** The peers are slow, so their output is kept in bench/.cache/peers. Delete that after upgrading one. */
export async function readWithPeer(peer: Peer, page: Page): Promise<Reading> {
  const html = page.html();
  const folder = join(CACHE, 'peers', peer);
  const path = join(folder, `${createHash('sha256').update(html).digest('hex')}.html`);
  if (!existsSync(path)) {
    mkdirSync(folder, { recursive: true });
    writeFileSync(path, await run(peer, html, page.url));
  }
  return readingOf(parseHtml(readFileSync(path, 'utf8')));
}
