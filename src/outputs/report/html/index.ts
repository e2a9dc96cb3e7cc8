import { hash } from 'node:crypto';
import { join } from 'node:path';
import { escapeHtml } from '../../../convert/documents/markup.js';
import { FrontPage } from '../../export/front-page.js';
import { isPage } from '../../export/pages.js';
import { checkedRows } from '../../export/rows.js';
import { writeWhole } from '../../export/write-whole.js';
import { breakdownRows, size, type SiteShare } from '../breakdown.js';
import { FigureCounter, type Figures } from '../figures.js';
import { counted, describeFigures, GRADE_MEANINGS, number, percent } from '../wording.js';
import { STYLE } from './style.js';
import { tableRowOf } from './table-row.js';
import { runTable } from './table-script.js';

const SCRIPT = `(${runTable.toString()})();`;
const allowed = (source: string): string => `'sha256-${hash('sha256', source, 'base64')}'`;

const HEAD = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="no-referrer">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src ${allowed(STYLE)}; script-src ${allowed(SCRIPT)}">
<style>${STYLE}</style>
`;

/** Writes report.html, which needs no other file, and gives its path. */
export async function writeHtmlReport(root: string, sites: readonly SiteShare[]): Promise<string> {
  const path = join(root, 'report.html');
  await writeWhole(path, reportHtml(root, sites));
  return path;
}

/** The rows come first, as the figures are known only after them. */
async function* reportHtml(root: string, sites: readonly SiteShare[]): AsyncGenerator<string> {
  const counter = new FigureCounter();
  const front = new FrontPage();
  let checkedAt = '';
  let separator = '';
  yield `${HEAD}<script type="application/json" id="data">[`;
  for await (const row of checkedRows(root)) {
    counter.add(row);
    if (isPage(row)) front.consider(row);
    if (row.checked_at && row.checked_at > checkedAt) checkedAt = row.checked_at;
    yield separator + JSON.stringify(tableRowOf(row)).replaceAll('<', '\\u003c');
    separator = ',\n';
  }
  yield `]</script>\n${body(escapeHtml(front.title), checkedAt, counter.figures, sites)}`;
}

function body(title: string, checkedAt: string, figures: Figures, sites: readonly SiteShare[]): string {
  const facts = describeFigures(figures).filter(([label]) => label !== 'Grades');
  const when = checkedAt && `, as last checked on ${escapeHtml(checkedAt.slice(0, 16).replace('T', ' at '))} UTC`;
  return `<title>Export report: ${title}</title>
<header><h1>${title}</h1><p>Export report${when}</p></header>
<main>
<div class="overview">
<section class="chart"><h2>Grades</h2>${chart(figures)}</section>
<section><h2>Figures</h2><dl>${facts.map(([label, text]) => `<dt>${label}<dd>${escapeHtml(text)}`).join('')}</dl></section>
</div>
<section><h2>By site and folder</h2>${folders(sites)}</section>
<section>
<h2>Pages and other URLs</h2>
<div class="controls">
<input id="search" type="search" aria-label="Filter" placeholder="Filter by title, URL or note">
${choice('grade', figures.grades)}
${choice('status', figures.statuses)}
<output id="range"></output><button id="previous">Previous</button><button id="next">Next</button>
</div>
<noscript>The table needs JavaScript. report.md and manifest.jsonl hold the same findings.</noscript>
<div class="sheet"><table>
<thead><tr>
<th data-key="grade"><button>Grade</button><th data-key="name"><button>Page</button>
<th data-key="status"><button>Status</button><th data-key="recall" class="share"><button>Recall</button>
<th data-key="kept" class="share"><button>Kept</button><th>Notes
<tbody id="rows">
</table></div>
</section>
</main>
<script>${SCRIPT}</script>
`;
}

function chart({ grades, pages }: Figures): string {
  const bars = (['A', 'B', 'C'] as const).map((grade) => {
    const share = grades[grade] / (pages || 1);
    // One page in thousands must still show.
    const width = share > 0 ? Math.max(share * 100, 0.5) : 0;
    return `<button class="${grade}" value="${grade}"><span class="badge">${grade}</span> <span>${GRADE_MEANINGS[grade]}</span>
<span><b>${number(grades[grade])}</b> (${percent(share)})</span>
<svg aria-hidden="true"><rect width="${width.toFixed(2)}%" height="100%"/></svg></button>`;
  });
  return bars.join('\n');
}

function folders(sites: readonly SiteShare[]): string {
  const total = sites.reduce((sum, { bytes }) => sum + bytes, 0) || 1;
  const rows = breakdownRows(sites).map(({ name, level, pages, bytes }) => {
    const label = level === 0 ? `<b>${escapeHtml(name)}</b>` : '&emsp;'.repeat(level) + escapeHtml(name);
    return `<li><span>${label}</span> <span class="share">${counted(pages, 'page')}</span> <span class="share">${size(bytes)}</span>
<svg aria-hidden="true"><rect width="${((bytes / total) * 100).toFixed(2)}%" height="100%"/></svg>`;
  });
  return `<ul class="folders">${rows.join('\n')}</ul>`;
}

function choice(name: string, counts: Readonly<Record<string, number>>): string {
  const options = Object.entries(counts).map(
    ([value, count]) => `<option value="${escapeHtml(value)}">${escapeHtml(value)} (${number(count)})`,
  );
  return `<select id="${name}" aria-label="${name}"><option value="">Any ${name}${options.join('')}</select>`;
}
