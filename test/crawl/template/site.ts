import { prose } from '../../support/prose.js';

export const WARNING = 'Warning: unplug the machine before you open its case.';
export const ADDRESS = 'Acme Works, 12 Harbour Road, open Monday to Friday from 9 to 17';
export const pathsOf = (count: number) => Array.from({ length: count }, (_, at) => `/p${at}.html`);

/** A page of a generator that marks nothing up: its name is the H1, and its menu and widgets sit among the content. */
export function manualPage(path: string, paths: string[], more = '') {
  const title = `Topic ${prose(path, 2)}`;
  const menu = ['Tools', 'Spares', 'Service', 'Training'].map(
    (name, at) => `<li><a href="${paths[at]}">${name} for all our machines</a>`,
  );
  const arrow = '<div class="u"><a href="#a"><img src="/up.gif" alt="top" width="60" height="60"></a></div>';
  return `<!doctype html><html><head><title>${title} - Acme Handbook</title></head><body><div class="w">
    <h1>Acme Handbook</h1><ul class="k">${menu.join('')}</ul>
    <h2>${title}</h2><p>${prose(`${path}a`, 40)}</p><p>${WARNING}</p>${arrow}
    <h3>Parameters</h3><pre>import acme</pre><p>${prose(`${path}b`, 40)}</p>${more}
    <div class="f"><p>Did “${title}” answer what you came here to ask? <a href="mailto:a@example.com">Write to us</a> about this page.</p></div>
    </div><div class="z"><p>${ADDRESS}</p></div></body></html>`;
}

export function manual(count: number): Record<string, string> {
  const paths = pathsOf(count);
  const list = paths.map((path) => `<li><a href="${path}">Chapter ${prose(path, 3)}</a>`).join('');
  return {
    '/': manualPage('/', paths, `<ol>${list}</ol>`),
    ...Object.fromEntries(paths.map((path) => [path, manualPage(path, paths)])),
  };
}
