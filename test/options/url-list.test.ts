import { expect, test } from 'vitest';
import { parseUrlList } from '../../src/options/url-list.js';

const [A, B] = ['https://example.com/a', 'https://example.com/b?x=1'];
const read = (text: string) => parseUrlList(text, 'list').map(String);

test.each([
  `${A}\n\n  ${B}  \n`,
  `# Pages, old and new\n${A} # first, of two\n// ${A}/old\n${B}`,
  `- ${A}\n- <${B}>`,
  'example.com/a\nexample.com/b?x=1',
  `url\n"${A}"\n"${B}"`,
  `Title,URL\n"One, and\nmore",${A}\n,\nTwo,${B}`,
  `sep=;\nExport of May;;\n\n#;Adresse;Größe\n1;${A};1,5\n2;${B};2,5`,
  `${A}\t200\n${B}\t404`,
  `${A},The first\n${B},Second`,
  `referrer,url\n${B},${A}\n${A},${B}`,
  `page,file\n${A},a.html\n${B},b.html`,
])('reads %j', (text) => expect(read(text)).toEqual([A, B]));

test('commas and semicolons may belong to a URL', () => {
  expect(read(`${A}/@1,2;3\n${B}`)).toEqual([`${A}/@1,2;3`, B]);
  expect(read(`url\n${A},1\n${A},2`)).toEqual([`${A},1`, `${A},2`]);
});

test.each([
  ['# nothing\n', 'holds no URL'],
  [`${A}\n\n/docs/b`, 'line 3 is not'],
  [`htps://example.com/\n${A}`, 'line 1 is not'],
  [`${A},200\n${B},404`, 'Add a header line'],
  [`from,to\n${A},${B}`, 'columns 1 and 2'],
  ['<?xml version="1.0"?><urlset/>', '--sitemap'],
])('refuses %j', (text, cause) => expect(() => read(text)).toThrow(cause));
