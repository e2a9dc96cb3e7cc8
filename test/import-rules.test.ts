import { Linter } from 'eslint';
import typescript from 'typescript-eslint';
import { expect, test } from 'vitest';
import imports from '../scripts/import-rules.js';

function faultsIn(file: string, text: string, rule: string) {
  const config = { files: ['**/*.ts'], languageOptions: { parser: typescript.parser }, plugins: { imports } };
  const messages = new Linter().verify(
    text,
    { ...config, rules: { [`imports/${rule}`]: 'error' } },
    `${process.cwd()}/src/${file}`,
  );
  return messages.map(({ message }) => message.replace(/: base < .*/, ''));
}

test.each([
  ['visit/new.ts', "import { a } from '../convert/index.js';", []],
  ['visit/new.ts', "import type { A } from '../store/index.js';", ['visit may not import store']],
  ['files/new.ts', "await import('../crawl/index.js');", ['files may not import crawl']],
  ['new.ts', "export * from './convert/index.js';", ['base may not import convert']],
  ['doors/new.ts', "import '../index.js';", ['doors may not import index.ts']],
  ['doors/new.ts', "import '../utils/new.js';", ['doors may not import utils']],
])('layers: %s with %s', (file, text, faults) => {
  expect(faultsIn(file, text, 'layers')).toEqual(faults);
});

test('a circle is found, even one of types', () => {
  expect(faultsIn('link.ts', "import type { Quality } from './model.js';", 'no-circle')).toEqual([
    'Import circle: link.ts > model.ts > link.ts',
  ]);
  expect(faultsIn('link.ts', "import './errors.js';", 'no-circle')).toEqual([]);
});
