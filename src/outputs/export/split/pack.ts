/** Whether a text is small enough to be one piece. */
export type Fits = (text: string) => boolean;
export type Split = (text: string, fits: Fits) => string[];

/** What a wrapping must leave room for, or else it is not worth repeating. */
const SOME_CONTENT = 'one two three four';

/** Joins neighbouring parts into as few pieces as fit. A part that is too large alone goes to `split`. */
export function pack(parts: readonly string[], separator: string, fits: Fits, split: Split): string[] {
  const pieces: string[] = [];
  for (let start = 0; start < parts.length;) {
    const joined = (count: number): string => parts.slice(start, start + count).join(separator);
    const count = greatest(parts.length - start, (tried) => fits(joined(tried)));
    for (const piece of count > 0 ? [joined(count)] : split(parts[start]!, fits)) pieces.push(piece);
    start += Math.max(count, 1);
  }
  return pieces;
}

/** Splits `content` and wraps each piece, as in a fence. Undefined when the wrapping leaves no room. */
export function splitWrapped(
  content: string,
  wrap: (piece: string) => string,
  fits: Fits,
  split: Split,
): string[] | undefined {
  if (!fits(wrap(SOME_CONTENT))) return undefined;
  return split(content, (piece) => fits(wrap(piece))).map(wrap);
}

/** Doubles, then halves, so that the cost follows the answer and not `most`. */
function greatest(most: number, holds: (count: number) => boolean): number {
  let [good, bad] = [0, most + 1];
  while (bad - good > 1) {
    const tried = bad > most ? Math.min(good * 2 || 1, most) : Math.floor((good + bad) / 2);
    if (holds(tried)) good = tried;
    else bad = tried;
  }
  return good;
}
