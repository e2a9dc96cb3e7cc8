import { hash } from 'node:crypto';
import { describeDiagnosis, describePart } from './describe.js';
import type { Diagnosis } from './diagnosis.js';
import { escapeHtml } from '../../convert/documents/markup.js';
import { STYLE } from './style.js';

const POLICY = `default-src 'none'; img-src data:; style-src 'sha256-${hash('sha256', STYLE, 'base64')}'`;

export interface Panes {
  readonly screenshot?: Buffer;
  /** From `markPage`. */
  readonly marked?: string;
  readonly isRendered: boolean;
  readonly markdown?: string;
}

/** One file that has no script and loads nothing. */
export function indexPage(diagnosis: Diagnosis, panes: Panes, files: readonly string[]): string {
  const { screenshot, marked, isRendered, markdown } = panes;
  const facts = describeDiagnosis(diagnosis).map(([label, lines]) => {
    const shown = lines.map((line) =>
      line === diagnosis.next.command ? `<code>${escapeHtml(line)}</code>` : escapeHtml(line),
    );
    return `<div><dt>${label}</dt><dd>${shown.join('<br>')}</dd></div>`;
  });
  const picture =
    screenshot && `<img alt="The page in the browser" src="data:image/png;base64,${screenshot.toString('base64')}">`;
  const key = `<span class="key-kept">▍kept</span><label class="key-dropped"><input type="checkbox" checked> dropped</label>`;
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>sitemill debug: ${escapeHtml(diagnosis.page)}</title>
<style>${STYLE}</style>
<header><h1>What became of this page</h1><nav>${files.map((file) => `<a href="${file}">${file}</a>`).join('')}</nav></header>
<dl class="facts">${facts.join('\n')}</dl>
${selectorTable(diagnosis)}
<main>
${pane('screenshot', 'Screenshot', picture)}
${pane('original', isRendered ? 'Original, as rendered' : 'Original, as sent', marked && `<div class="marked">${marked}</div>`, key)}
${pane('markdown', 'Markdown', markdown && `<pre>${escapeHtml(markdown)}</pre>`)}
</main>
`;
}

function selectorTable({ selectors }: Diagnosis): string {
  if (!selectors) return '';
  const row = (fate: string, label: string, selector: string, about = '', action = '', command = ''): string =>
    `<tr><th class="key-${fate}">${label}<td><code>${escapeHtml(selector)}</code><td title="${escapeHtml(about)}">${escapeHtml(about)}<td>${action}<td><code class="command">${escapeHtml(command)}</code>`;
  const rows = [
    ...(selectors.content ? [row('kept', 'Content', selectors.content)] : []),
    ...selectors.kept.map((part) =>
      row('kept', 'Kept', part.selector, describePart(part), 'To drop it:', part.command),
    ),
    ...selectors.dropped.map((part) =>
      row('dropped', 'Dropped', part.selector, describePart(part), 'To keep it:', part.command),
    ),
  ];
  return rows.length > 0 ? `<div class="selectors"><table aria-label="Selectors">${rows.join('\n')}</table></div>` : '';
}

function pane(id: string, title: string, content: string | undefined, key = ''): string {
  const shown = content || '<p class="absent">There is none. The findings above say why.</p>';
  return `<section id="${id}"><div class="bar"><h2>${title}</h2>${key}</div><div class="pane" tabindex="0">${shown}</div></section>`;
}
