// eslint-disable-next-line @typescript-eslint/unbound-method
const { charCodeAt } = String.prototype;

/** For loops over each letter. V8 has many kinds of string, and `text.charCodeAt` is looked up anew for each letter. */
export const codeAt = (text: string, at: number): number => charCodeAt.call(text, at);
