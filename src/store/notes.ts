const MAX_OF_A_KIND = 5;

type Listener = (message: string) => void;

/** What the store did that the user must hear of. A tool that reformats every page must not drown the other warnings. */
export class Notes {
  readonly messages: string[] = [];
  private readonly counts = new Map<string, number>();
  private listener?: Listener;

  /** The listener also gets the messages so far. */
  listen(listener: Listener): void {
    this.listener = listener;
    for (const message of this.messages) listener(message);
  }

  add(message: string): void {
    this.messages.push(message);
    this.listener?.(message);
  }

  /** Adds the first few messages of a kind, and then `andMore`, once. */
  addOneOfMany(message: string, andMore: string): void {
    const count = (this.counts.get(andMore) ?? 0) + 1;
    this.counts.set(andMore, count);
    if (count <= MAX_OF_A_KIND + 1) this.add(count <= MAX_OF_A_KIND ? message : andMore);
  }
}
