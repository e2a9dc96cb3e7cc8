const MAX_TEXTS = 8192;
const MAX_LENGTH = 300;

/**
 * V8's one copy of a text, as it keeps for the names of properties. A text cut from a page would keep the whole page
 * in memory.
 */
const interned = (text: string): string => Object.keys({ __proto__: null, [text]: 0 })[0]!;

/** Remembers what a pure function gives for short texts that come again and again, such as class names. */
export function remembered<Result extends NonNullable<unknown> | null>(
  compute: (text: string) => Result,
): (text: string) => Result {
  const results = new Map<string, Result>();
  return (text) => {
    if (text.length > MAX_LENGTH) return compute(text);
    let result = results.get(text);
    if (result === undefined) {
      if (results.size === MAX_TEXTS) results.clear();
      const key = interned(text);
      results.set(key, (result = compute(key)));
    }
    return result;
  };
}
