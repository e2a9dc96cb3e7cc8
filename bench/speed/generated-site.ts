import type { RequestListener } from 'node:http';
import { withServer } from './server.js';

const WORDS =
  'mill river stone wheel grain flour water sack loft gear shaft sluice weir barley oat rye sieve hopper'.split(' ');
const FAN_OUT = 10;

export function prose(seed: number, words: number): string {
  let state = seed + 1;
  return Array.from({ length: words }, () => WORDS[(state = (state * 48271) % 2147483647) % WORDS.length]).join(' ');
}

export function repeated(count: number, part: (index: number) => string): string {
  return Array.from({ length: count }, (_, index) => part(index)).join('');
}

function pageOf(number: number, size: number): string {
  const link = (to: number): string => `<li><a href="/item/${to}">Item ${to}</a>`;
  const menu = Array.from({ length: 20 }, (_, index) => link(index + 1)).join('');
  const children = Array.from({ length: FAN_OUT }, (_, step) => number * FAN_OUT + step + 1).filter(
    (child) => child < size,
  );
  const sections = [1, 2, 3].map((part) => `<h2>Part ${part}</h2><p>${prose(number * 3 + part, 90)}.</p>`).join('');
  return `<!doctype html><title>Item ${number}</title><nav><ul>${menu}</ul></nav>
    <main><h1>Item ${number}</h1>${sections}<pre>grind --item ${number}</pre><ul>${children.map(link).join('')}</ul></main>`;
}

/** Serves a catalogue of `size` small pages on loopback while `work` runs. */
export function withGeneratedSite<T>(
  size: number,
  work: (url: string) => Promise<T>,
  { delayMs = 0, host }: { delayMs?: number; host?: string } = {},
): Promise<T> {
  const answer: RequestListener = ({ url = '' }, response) => {
    const number = url === '/' ? 0 : Number(/^\/item\/(\d+)$/.exec(url)?.[1]);
    if (number < size) response.writeHead(200, { 'content-type': 'text/html' }).end(pageOf(number, size));
    else response.writeHead(404).end();
  };
  return withServer(delayMs > 0 ? (...exchange) => void setTimeout(answer, delayMs, ...exchange) : answer, work, host);
}
