const SYLLABLES = 'ka lo mi ren tus vo pel ni sho dar wen bi'.split(' ');

/** Made-up sentences that differ from seed to seed, and are the same for the same seed. */
export function prose(seed: string, words = 80) {
  let state = [...seed].reduce((sum, letter) => Math.imul(sum ^ letter.charCodeAt(0), 16777619), 2166136261);
  const syllable = () => SYLLABLES[((state = Math.imul(state, 1103515245) + 12345) >>> 16) % SYLLABLES.length];
  const word = (_: unknown, at: number) => syllable() + syllable() + (at % 10 === 9 ? '.' : '');
  return Array.from({ length: words }, word).join(' ');
}

/** A whole HTML document with a menu of `links`. */
export function documentOf(title: string, body: string, links: string[] = []) {
  const menu = links.map((link) => `<a href="${link}">more</a>`).join(' ');
  const main = `<main><h1>${title}</h1>${body}</main>`;
  return `<!doctype html><html><head><title>${title}</title></head><body><nav>${menu}</nav>${main}</body></html>`;
}

/** A document of three paragraphs. */
export function prosePage(title: string, links: string[] = [], seed = title, words = 120) {
  return documentOf(title, [1, 2, 3].map((part) => `<p>${prose(seed + part, words / 3)}</p>`).join(''), links);
}
