/** Loads the o200k_base vocabulary, which is slow, and gives a function that counts a text's tokens. */
export async function loadTokenCounter(): Promise<(text: string) => number> {
  const { countTokens } = await import('gpt-tokenizer/encoding/o200k_base');
  // A page may quote <|endoftext|>, which is then text like any other.
  return (text) => countTokens(text, { disallowedSpecial: new Set() });
}
