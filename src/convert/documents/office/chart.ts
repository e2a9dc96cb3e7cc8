import { escapeHtml, tableHtml } from '../markup.js';
import { formatNumber } from './number-format.js';
import { child, children, descendants, runText, type Xml } from './xml.js';

type Points = ReadonlyMap<number, string>;

/** A chart as its title and a table of the data that it draws. */
export function chartHtml(xml: Xml): string {
  const chart = child(xml, 'chartSpace', 'chart');
  const title = titleOf(chart);
  const axes = descendants(chart, 'catAx', 'dateAx', 'valAx').map(titleOf).filter(Boolean);

  // Series that share their categories share a table; those of a scatter chart seldom do.
  const tables = new Map<string, { labels: Points; series: { name: string; values: Points }[] }>();
  for (const [at, series] of descendants(chart, 'ser').entries()) {
    const labels = pointsOf(child(series, 'cat') ?? child(series, 'xVal'));
    const key = JSON.stringify([...labels]);
    if (!tables.has(key)) tables.set(key, { labels, series: [] });
    const name = textOf(child(series, 'tx')) || `Series ${at + 1}`;
    tables.get(key)!.series.push({ name, values: pointsOf(child(series, 'val') ?? child(series, 'yVal')) });
    if (child(series, 'bubbleSize'))
      tables.get(key)!.series.push({ name: `${name} (size)`, values: pointsOf(child(series, 'bubbleSize')) });
  }
  const data = [...tables.values()].flatMap(({ labels, series }) => {
    const indexes = [
      ...new Set([labels, ...series.map(({ values }) => values)].flatMap((points) => [...points.keys()])),
    ];
    const rows = indexes
      .sort((a, b) => a - b)
      .map((index) => [labels.get(index) ?? String(index + 1), ...series.map(({ values }) => values.get(index) ?? '')]);
    const table = [['Category', ...series.map(({ name }) => name)], ...rows];
    return rows.length > 0 ? tableHtml(table) : [];
  });
  const caption = `<p><strong>${escapeHtml(title ? `Chart: ${title}` : 'Chart')}</strong></p>`;
  return caption + (axes.length > 0 ? `<p>Axes: ${escapeHtml(axes.join(', '))}</p>` : '') + data.join('');
}

function titleOf(owner: Xml | undefined): string {
  return textOf(child(owner, 'title', 'tx'));
}

/** Text is either typed in, or copied from a cell. */
function textOf(text: Xml | undefined): string {
  return descendants(text, 'p', 'v')
    .map((element) => (element.name === 'v' ? element.text : runText(element)))
    .join(' ')
    .trim();
}

function pointsOf(source: Xml | undefined): Points {
  const points = new Map<number, string>();
  // Categories in several levels list the innermost first.
  for (const level of descendants(source, 'lvl', 'strCache', 'strLit', 'numCache', 'numLit')) {
    for (const point of children(level, 'pt')) {
      const stored = child(point, 'v')?.text ?? '';
      const pattern = point.attributes.formatCode ?? child(level, 'formatCode')?.text;
      const text = level.name.startsWith('num') ? formatNumber(stored, pattern) : stored;
      const index = Number(point.attributes.idx);
      points.set(index, points.has(index) ? `${text} ${points.get(index)}` : text);
    }
  }
  return points;
}
