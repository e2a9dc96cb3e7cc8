/** An error that the user can mend. Its message names the cause and the next step. */
export class SitemillError extends Error {
  override readonly name = 'SitemillError';

  /** @param kind `usage` for wrong options or input, `fatal` when nothing could be done. */
  constructor(
    readonly kind: 'usage' | 'fatal',
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
