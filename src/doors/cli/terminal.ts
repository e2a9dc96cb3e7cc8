/** Text from a page must not move the cursor, retitle the window or reorder what is shown. */
export function printable(text: string): string {
  return text.replace(/(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, '\ufffd');
}

/** A message, on stderr. */
export function say(message: string): void {
  process.stderr.write(`${printable(message)}\n`);
}

export function warn(message: string): void {
  say(`warning: ${message}`);
}

/** A result, on stdout. */
export function show(result: string): void {
  process.stdout.write(`${printable(result)}\n`);
}

export function showJson(result: unknown): void {
  show(JSON.stringify(result));
}
