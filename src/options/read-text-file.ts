import { readFile } from 'node:fs/promises';
import { messageOf, SitemillError } from '../errors.js';

/** Reads a file that a person saved. `role` names it in the error. */
export async function readTextFile(path: string, role: string): Promise<string> {
  try {
    return await textOfSaved(await readFile(path));
  } catch (error) {
    throw new SitemillError('usage', `Cannot read the ${role} ${path}: ${messageOf(error)}.`, { cause: error });
  }
}

export async function textOfSaved(bytes: Uint8Array): Promise<string> {
  const { decode } = await import('../convert/decode.js');
  return decode({ bytes }, 'text').text.replace(/\r\n?/g, '\n');
}
