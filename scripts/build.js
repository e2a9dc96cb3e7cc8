// Builds the code in dist/. `npm run build` adds the declarations, and `npm run typecheck` checks the types.
import { chmodSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';

/** The libraries that every page or every command goes through. Joined to our code, they load and run faster. */
const BUNDLED =
  /^(parse5|entities|domhandler|css-tree|css-what|markdown-it|turndown|zod|p-queue|commander|picomatch|ipaddr|@exodus|encoding-sniffer|@crawlee)\b/;
/** Crawlee loads these for what we never ask of it: parsing, cookies, storage. The bundle has them empty. */
const UNUSED_BY_CRAWLEE =
  /^(cheerio|sax|robots-parser|whatwg-mimetype|file-type|got-scraping|tldts|tough-cookie|minimatch|csv-stringify|stream-json|stream-chain|json5|@apify\/ps-tree|@sapphire\/async-queue|@crawlee\/memory-storage)\b/;

process.chdir(join(import.meta.dirname, '..'));
rmSync('dist', { recursive: true, force: true });
const target = 'node20.19';
await build({
  entryPoints: readdirSync('src', { recursive: true, encoding: 'utf8' })
    .filter((name) => /(?<!\.d)\.ts$|\.json$/.test(name))
    .map((name) => join('src', name)),
  outdir: 'dist',
  format: 'esm',
  target,
  loader: { '.json': 'copy' },
});

const { dependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
const options = /** @type {const} */ ({
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target,
  metafile: true,
  // CommonJS libraries call it for Node's own modules.
  banner: {
    js: "import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);",
  },
});
const external = Object.keys(dependencies).filter((name) => !BUNDLED.test(name));
/** @type {import('esbuild').Plugin} */
const leanCrawlee = {
  name: 'lean-crawlee',
  setup(plugin) {
    plugin.onResolve({ filter: UNUSED_BY_CRAWLEE }, ({ importer }) =>
      importer.includes('@crawlee') ? { path: 'empty', namespace: 'unused' } : undefined,
    );
    plugin.onLoad({ filter: /./, namespace: 'unused' }, () => ({ contents: 'module.exports = {}' }));
  },
};
const bundles = await Promise.all([
  build({ ...options, external, entryPoints: ['dist/convert/pool/worker.js'], outdir: 'dist/thread' }),
  build({ ...options, external, entryPoints: ['dist/outputs/debug/marks-thread.js'], outdir: 'dist/marks' }),
  build({ ...options, external, plugins: [leanCrawlee], entryPoints: ['dist/doors/cli/main.js'], outdir: 'dist/cli' }),
]);
chmodSync('dist/cli/main.js', 0o755);

const packageFolders = bundles
  .flatMap(({ metafile }) => Object.keys(metafile.inputs))
  .flatMap((file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []);
const licences = [...new Set(packageFolders)].map((folder) => {
  const name = readdirSync(folder).find((file) => /^licen[cs]e/i.test(file));
  if (!name) throw new Error(`${folder} is bundled, but has no licence file to ship with it`);
  return `${folder.replace(/.*node_modules\//, '')}\n\n${readFileSync(join(folder, name), 'utf8')}`;
});
writeFileSync('dist/LICENSES.txt', licences.join('\n\n'));

// A page may declare its own `Text` or `Map`, so the script takes these first. The block keeps its names from the page.
const PAGE_GLOBALS = 'Element, HTMLElement, Text, Map, Set, Promise, URL, NodeFilter, Event, getComputedStyle';
await build({
  entryPoints: ['dist/visit/render/page/agent.js'],
  outfile: 'dist/visit/render/page-script.js',
  bundle: true,
  format: 'iife',
  banner: { js: `{ const { ${PAGE_GLOBALS} } = window;` },
  footer: { js: '}' },
});
