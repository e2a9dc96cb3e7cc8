import { renderedSite, savedPages, slowServer, staticSite } from './against-peers.js';
import { cluster } from './cluster.js';
import { doors } from './doors.js';
import { fileTypes } from './files.js';
import { browserMemory, largePages, manyPages, millionPages, startUp } from './growth.js';
import { severalHosts } from './hosts.js';
import { recrawl } from './recrawl.js';
import { scripts } from './scripts.js';

const PARTS: Record<string, () => Promise<void>> = {
  static: staticSite,
  rendered: renderedSite,
  'saved-pages': savedPages,
  'slow-server': slowServer,
  hosts: severalHosts,
  scripts,
  doors,
  'file-types': fileTypes,
  recrawl,
  'start-up': startUp,
  'large-pages': largePages,
  'many-pages': manyPages,
  'million-pages': millionPages,
  'browser-memory': browserMemory,
  cluster,
};
const DEFAULT_PARTS = ['static', 'rendered', 'saved-pages', 'scripts', 'doors'];

const asked = process.argv.slice(2);
for (const name of asked.includes('all') ? Object.keys(PARTS) : asked.length > 0 ? asked : DEFAULT_PARTS) {
  const part = PARTS[name];
  if (!part) throw new Error(`No benchmark is called ${name}. Choose all, or from: ${Object.keys(PARTS).join(', ')}`);
  console.log(`## ${name}\n`);
  await part();
}
