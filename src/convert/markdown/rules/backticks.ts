/** A run of backticks longer than any in `code`, and at least `shortest` long. */
export function backticksAround(code: string, shortest: number): string {
  let length = shortest;
  for (const [run] of code.matchAll(/`+/g)) length = Math.max(length, run.length + 1);
  return '`'.repeat(length);
}
