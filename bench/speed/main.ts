import { renderedSite, staticSite } from './against-peers.js';
import { cluster } from './cluster.js';
import { browserMemory, largePages, manyPages, startUp } from './growth.js';
import { recrawl } from './recrawl.js';

const PARTS: Record<string, () => Promise<void>> = {
  static: staticSite,
  rendered: renderedSite,
  recrawl,
  'start-up': startUp,
  'large-pages': largePages,
  'many-pages': manyPages,
  'browser-memory': browserMemory,
  cluster,
};
const DEFAULT_PARTS = ['static', 'rendered', 'recrawl', 'start-up', 'large-pages'];

const asked = process.argv.slice(2);
for (const name of asked.includes('all') ? Object.keys(PARTS) : asked.length > 0 ? asked : DEFAULT_PARTS) {
  const part = PARTS[name];
  if (!part) throw new Error(`No benchmark is called ${name}. Choose all, or from: ${Object.keys(PARTS).join(', ')}`);
  console.log(`## ${name}\n`);
  await part();
}
