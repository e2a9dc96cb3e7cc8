/**
 * Reads each page, or part of one, only once. The answer is kept on the subject itself: in a WeakMap, an answer that
 * leads back to the page would keep its whole tree alive until V8's next full collection.
 */
export function onceEach<Subject extends object, Answer>(
  read: (subject: Subject) => Answer,
): (subject: Subject) => Answer {
  const key = Symbol();
  return (subject) => {
    if (!(key in subject)) Object.defineProperty(subject, key, { value: read(subject) });
    return (subject as Record<symbol, Answer>)[key]!;
  };
}
