import { hash } from 'node:crypto';
import { join, posix } from 'node:path';
import type { ExportFiles } from './files.js';
import type { Notes } from './notes.js';
import { matchesItsDigest } from './page-file.js';

const FOLDER = 'edited';
const HASH_LENGTH = 8;

/** Saves what somebody else wrote into a page file, before that file is replaced or removed. */
export class Edits {
  constructor(
    private readonly files: ExportFiles,
    private readonly notes: Notes,
  ) {}

  /** @param ours the text that we wrote there. Without it, the file's own digest has to vouch for it. */
  save(file: string, ours?: string): void {
    const found = this.files.read(file);
    if (!found?.length) return;
    const isOurs = ours === undefined ? matchesItsDigest(found.toString()) : compare(found, ours) !== 'edited';
    if (!isOurs) this.saveCopy(file, found, 'was edited by hand');
  }

  /** Copies are named by their content, so a second edit never replaces the first, and saving twice is harmless. */
  saveCopy(file: string, content: Buffer, why: string): void {
    const { dir, name, ext } = posix.parse(file.slice(file.indexOf('/') + 1));
    const copy = posix.join(FOLDER, dir, `${name}.${hash('sha256', content).slice(0, HASH_LENGTH)}${ext}`);
    const { root } = this.files;
    this.files.write(copy, content);
    this.notes.addOneOfMany(
      `${file} ${why}, so it was saved as ${join(root, copy)}.`,
      `More page files were saved in ${join(root, FOLDER)} before they were replaced or removed.`,
    );
  }
}

/** How a file stands to the text that we wrote into it. The line ends that git gives it on Windows are no edit. */
export function compare(found: Buffer, ours: string): 'same' | 'cut' | 'edited' {
  // Byte by byte, since a cut may fall inside a character.
  const bytesOf = (content: Buffer): string => content.toString('latin1').replace(/\r(\n|$)/g, '\n');
  const [have, want] = [bytesOf(found), bytesOf(Buffer.from(ours))];
  return have === want ? 'same' : want.startsWith(have) ? 'cut' : 'edited';
}
