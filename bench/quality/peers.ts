import { Readability } from '@mozilla/readability';
import { DefuddleClass } from 'defuddle/node';
import { JSDOM, VirtualConsole } from 'jsdom';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { parseHtml } from '../../src/html/parse.js';
import { CACHE, type Page } from './corpus.js';
import { readingOf, type Reading } from './reading.js';

/** Each gives the HTML of the content. Defuddle's `parse`, unlike its `parseAsync`, makes no request. */
const PEERS = {
  Readability: (document: Document) => new Readability(document).parse()?.content ?? '',
  Defuddle: (document: Document) => new DefuddleClass(document, { url: document.URL }).parse().content,
};
export type Peer = keyof typeof PEERS;
export const PEER_NAMES = Object.keys(PEERS) as Peer[];

function run(peer: Peer, html: string, url: string): string {
  const { window } = new JSDOM(html, { url: URL.parse(url)?.href, virtualConsole: new VirtualConsole() });
  try {
    return PEERS[peer](window.document);
  } catch {
    // A peer that throws has found nothing.
    return '';
  } finally {
    window.close();
  }
}

/** The peers are slow, so their output is kept in bench/.cache/peers. Delete that after upgrading one. */
export async function readWithPeer(peer: Peer, page: Page): Promise<Reading> {
  const html = page.html();
  const folder = join(CACHE, 'peers', peer);
  const path = join(folder, `${createHash('sha256').update(html).digest('hex')}.html`);
  if (!existsSync(path)) {
    mkdirSync(folder, { recursive: true });
    writeFileSync(path, run(peer, html, page.url));
    // jsdom frees a closed window on the next turn.
    await setImmediate();
  }
  return readingOf(parseHtml(readFileSync(path, 'utf8')));
}
