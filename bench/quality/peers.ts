import { Readability } from '@mozilla/readability';
import { Defuddle } from 'defuddle/node';
import { parseHTML } from 'linkedom';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse, serialize } from 'parse5';
import { parseHtml } from '../../src/convert/html/parse.js';
import { CACHE, htmlOf, type Page } from './corpus.js';
import { readingOf, type Reading } from './reading.js';

/** The HTML of the content, and what the peer says of it. */
type Output = { readonly content: string } & Pick<Reading, 'title' | 'author'>;

/** Without `useAsync`, Defuddle makes no request. */
const PEERS = {
  Readability(html: string): Output {
    const { content, title, byline } = new Readability(parseHTML(html).document).parse() ?? {};
    return { content: content ?? '', title: title ?? undefined, author: byline ?? undefined };
  },
  async Defuddle(html: string, url: string): Promise<Output> {
    const { content, title, author } = await Defuddle(html, url, { useAsync: false });
    return { content, title, author };
  },
};
export type Peer = keyof typeof PEERS;
export const PEER_NAMES = Object.keys(PEERS) as Peer[];

async function run(peer: Peer, html: string, url: string): Promise<Output> {
  try {
    // linkedom does not repair markup, so the peers get it as a browser would have built it.
    return await PEERS[peer](serialize(parse(html)), url);
  } catch {
    // A peer that throws has found nothing.
    return { content: '' };
  }
}

/** The peers are slow, so their output is kept in bench/.cache/peers. Delete that after upgrading one. */
export async function readWithPeer(peer: Peer, page: Page): Promise<Reading> {
  const html = htmlOf(page);
  const folder = join(CACHE, 'peers', peer);
  const path = join(folder, `${createHash('sha256').update(html).digest('hex')}.json`);
  if (!existsSync(path)) {
    mkdirSync(folder, { recursive: true });
    writeFileSync(path, JSON.stringify(await run(peer, html, page.url)));
  }
  const { content, ...metadata } = JSON.parse(readFileSync(path, 'utf8')) as Output;
  return { ...readingOf(parseHtml(content)), ...metadata };
}
