// ESLint rules for src/. The usual plugins' check for circles leaves out `import type`, which ties modules as much.
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import ts from 'typescript';

const SOURCE = join(import.meta.dirname, '../src');
/** From the bottom. The base is the files that stand directly in src/. Folders of one layer do not know each other. */
const LAYERS = [
  ['base'],
  ['convert'],
  ['options'],
  ['visit'],
  ['store'],
  ['outputs'],
  ['files', 'crawl'],
  ['doors'],
  ['index.ts'],
];

/** @type {Map<string, string[]>} */
const knownImports = new Map();

/** @param {string} file */
const nameOf = (file) => relative(SOURCE, file).replaceAll(sep, '/');

/**
 * Every relative import and re-export: static, dynamic or of types.
 * @param {string} file
 * @param {string} text
 */
function importsIn(file, text) {
  return ts
    .preProcessFile(text)
    .importedFiles.filter(({ fileName }) => fileName.startsWith('.'))
    .map(({ fileName, pos }) => ({ target: resolve(dirname(file), fileName.replace(/\.js$/, '.ts')), pos }));
}

/** @param {string} file */
function targetsOf(file) {
  let targets = knownImports.get(file);
  if (!targets) {
    const text = file.endsWith('.ts') && existsSync(file) ? readFileSync(file, 'utf8') : '';
    knownImports.set(file, (targets = importsIn(file, text).map(({ target }) => target)));
  }
  return targets;
}

/** @param {string} file */
function folderOf(file) {
  const [first = '', ...rest] = nameOf(file).split('/');
  return rest.length > 0 || first === 'index.ts' ? first : 'base';
}

/** @type {(file: string, target: string) => string | undefined} */
function layerFault(file, target) {
  const [from, to] = [folderOf(file), folderOf(target)];
  const [upper = -1, lower = -1] = [from, to].map((folder) => LAYERS.findIndex((layer) => layer.includes(folder)));
  if (from === to || (lower >= 0 && upper > lower)) return undefined;
  return `${from} may not import ${to}: ${LAYERS.map((layer) => layer.join(', ')).join(' < ')}`;
}

/** @type {(file: string, target: string) => string | undefined} */
function circleFault(file, target) {
  const ways = new Map([[target, `${nameOf(file)} > ${nameOf(target)}`]]);
  for (const [reached, way] of ways) {
    if (reached === file) return `Import circle: ${way}`;
    for (const next of targetsOf(reached)) if (!ways.has(next)) ways.set(next, `${way} > ${nameOf(next)}`);
  }
  return undefined;
}

/** @type {(faultOf: typeof layerFault) => import('eslint').Rule.RuleModule} */
const ruleOver = (faultOf) => ({
  create: (context) => ({
    Program() {
      const { filename, sourceCode } = context;
      const imports = importsIn(filename, sourceCode.text);
      // An editor lints the text that it holds, again and again.
      knownImports.set(
        filename,
        imports.map(({ target }) => target),
      );
      for (const { target, pos } of imports) {
        const message = faultOf(filename, target);
        if (message) context.report({ loc: sourceCode.getLocFromIndex(pos), message });
      }
    },
  }),
});

export default { rules: { layers: ruleOver(layerFault), 'no-circle': ruleOver(circleFault) } };
