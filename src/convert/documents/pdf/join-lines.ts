const WORD = /\p{L}+(?:-\p{L}+)*/gu;
const BROKEN_WORD = /(\p{L}{1,40})[-\u00ad\u2010]$/u;
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\u3000-\u303f\u30fc\uff00-\uffef]/u;
/** Shorter halves, such as "in" and "to", are words by chance. */
const MIN_COMPOUND_PART = 3;

export type JoinLines = (lines: readonly { text: string; html: string }[]) => string;

/** Joins wrapped lines. The document's own words tell a hyphen that broke a word from one that belongs in it. */
export function lineJoiner(texts: readonly string[]): JoinLines {
  const words = new Set<string>();
  for (const text of texts) {
    // A line's first and last words may be halves.
    for (const word of text.toLowerCase().match(WORD)?.slice(1, -1) ?? []) words.add(word);
  }
  const keepsHyphen = (head: string, tail: string): boolean => {
    if (words.has(head + tail)) return false;
    return (
      words.has(`${head}-${tail}`) || [head, tail].every((part) => part.length >= MIN_COMPOUND_PART && words.has(part))
    );
  };

  return (lines) =>
    lines
      .map(({ text, html }, at) => {
        const next = lines[at + 1]?.text;
        if (next === undefined) return html;
        const head = BROKEN_WORD.exec(text)?.[1];
        const tail = /^\p{Ll}+/u.exec(next)?.[0];
        if (head && tail && !keepsHyphen(head.toLowerCase(), tail))
          return html.replace(/[-\u00ad\u2010]((?:<\/\w+>)*)$/, '$1');
        const isTight = /\S[-—]$|:\/\/\S*\/$/.test(text) || (UNSPACED.test(text.at(-1)!) && UNSPACED.test(next[0]!));
        return isTight ? html : `${html} `;
      })
      .join('')
      .replace(
        /<a href="([^"]*)">((?:[^<]*<\/a> ?<a href="\1">)+)/g,
        (_, url: string, inner: string) => `<a href="${url}">${inner.replace(/<[^>]*>/g, '')}`,
      )
      .replace(/<\/(su[bp])><\1>/g, '')
      .replace(/(?: ?\.){5,} ?/g, ' … ');
}
