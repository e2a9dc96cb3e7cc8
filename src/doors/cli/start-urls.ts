import { statSync } from 'node:fs';
import { SitemillError } from '../../errors.js';
import { parseTypedUrl } from '../../options/parse.js';

const LIST = /\.(txt|[ct]sv|li?st|urls)$/i;
const CONFIG = /\.(ya?ml|json)$/i;

/** A start URL of the command line. What is plainly a file or a folder is answered with the option that takes it. */
export function parseStartUrl(typed: string): URL {
  const option = optionFor(typed);
  if (!option) return parseTypedUrl(typed);
  throw new SitemillError('usage', `"${typed}" is not a URL. ${option}`);
}

function optionFor(typed: string): string | undefined {
  const asList = `To export a list of URLs, use --urls ${typed}`;
  if (typed === '-') return asList;
  if (/^[a-z][a-z\d+.-]+:/i.test(typed)) return undefined;
  const [first = ''] = typed.split(/[/\\]/);
  // A folder of saved pages, or an export, is often named after its host.
  if (/\w\.\w/.test(first) && (first !== typed || !(LIST.test(typed) || CONFIG.test(typed)))) return undefined;
  if (CONFIG.test(typed)) return `To read a config file, use --config ${typed}`;
  if (LIST.test(typed)) return asList;
  const found = statSync(typed, { throwIfNoEntry: false });
  if (found?.isFile()) return `${asList}; to convert a file, \`sitemill convert\`.`;
  const isExport = found && statSync(`${typed}/manifest.jsonl`, { throwIfNoEntry: false });
  return isExport && `To recrawl that export, use --out ${typed}`;
}
