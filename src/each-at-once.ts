/** Works on `limit` items at a time. After an error no more are begun, and it is thrown once the others have ended. */
export async function eachAtOnce<Item>(
  items: Iterable<Item>,
  limit: number,
  work: (item: Item) => Promise<void>,
): Promise<void> {
  const waiting = items[Symbol.iterator]();
  const errors: unknown[] = [];
  const worker = async (): Promise<void> => {
    for (let next; errors.length === 0 && !(next = waiting.next()).done;) await work(next.value);
  };
  await Promise.all(Array.from({ length: limit }, () => worker().catch((error: unknown) => errors.push(error))));
  if (errors.length > 0) throw errors[0];
}
