import { expect, test } from 'vitest';
import { attempt } from '../support.js';
import { docx, run } from './office.js';

const MIB = 1024 * 1024;
const BODY = `<w:p>${run('Text')}</w:p>`;
const failure = (reason: string, detail: RegExp) => ({ kind: 'failed', reason, detail: expect.stringMatching(detail) });

/** Rewrites the sizes that the directory declares for the entries whose names match. */
function declaring(file: Buffer, name: RegExp, size: number) {
  for (let at = file.indexOf('PK\x01\x02'); at >= 0; at = file.indexOf('PK\x01\x02', at + 1)) {
    if (name.test(file.toString('latin1', at + 46, at + 46 + file.readUInt16LE(at + 28))))
      file.writeUInt32LE(size, at + 24);
  }
  return file;
}

test('an entry past 128 MiB is refused', async () => {
  expect(await attempt(declaring(docx(BODY), /document.xml$/, 129 * MIB))).toEqual(failure('too-large', /128 MiB/));
});

test('entries past 512 MiB in all are refused', async () => {
  const file = docx(BODY, Object.fromEntries([1, 2, 3, 4, 5].map((n) => [`big${n}`, 'x'])));
  expect(await attempt(declaring(file, /^big/, 120 * MIB))).toEqual(failure('too-large', /512 MiB/));
});

test('more than 100,000 entries are refused', async () => {
  const file = docx(BODY);
  const end = file.lastIndexOf('PK\x05\x06');
  // Only the 64-bit form of the directory's end can count that high.
  const wide = Buffer.alloc(76);
  wide.write('PK\x06\x06');
  wide.writeUInt32LE(100_001, 32);
  wide.write('PK\x06\x07', 56);
  wide.writeUInt32LE(end, 64);
  const result = await attempt(Buffer.concat([file.subarray(0, end), wide, file.subarray(end)]));
  expect(result).toEqual(failure('too-large', /100,000 entries/));
});

test('an entry that is larger than it declares stops there', async () => {
  const file = declaring(docx(BODY + ' '.repeat(5 * MIB)), /document.xml$/, 1000);
  expect(await attempt(file)).toEqual(failure('conversion-failed', /document.xml cannot be read \(too many bytes/));
});

test('a cut file and an encrypted one fail with their causes', async () => {
  expect(await attempt(docx(BODY).subarray(0, 200), { name: 'a.docx' })).toEqual(
    failure('conversion-failed', /cut short/),
  );
  const wrapped = Buffer.concat([
    Buffer.from('d0cf11e0a1b11ae10000', 'hex'),
    Buffer.from('EncryptedPackage', 'utf16le'),
  ]);
  expect(await attempt(wrapped, { name: 'a.xlsx' })).toEqual(failure('conversion-failed', /encrypted/));
});

test.each(['a.xlsx', 'a.pdf'])('an empty %s is called that', async (name) => {
  expect(await attempt('', { name })).toMatchObject({ kind: 'failed', detail: 'It is an empty file' });
});
