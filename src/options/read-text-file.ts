import { readFile } from 'node:fs/promises';
import { messageOf, SitemillError } from '../errors.js';

/** Reads a file that a person saved. `role` names it in the error. */
export async function readTextFile(path: string, role: string): Promise<string> {
  const { decode } = await import('../convert/decode.js');
  try {
    return decode({ bytes: await readFile(path) }, 'text').text.replace(/\r\n?/g, '\n');
  } catch (error) {
    throw new SitemillError('usage', `Cannot read the ${role} ${path}: ${messageOf(error)}.`, { cause: error });
  }
}
