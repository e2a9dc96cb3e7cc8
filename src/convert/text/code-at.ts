/** For loops over each letter. V8 has many kinds of string, and would look `text.charCodeAt` up anew at every turn. */
export const codeAt = (text: string, at: number): number => String.prototype.charCodeAt.call(text, at);
