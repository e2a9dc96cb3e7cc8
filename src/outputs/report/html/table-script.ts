import type { TableRow } from './table-row.js';

type SortKey = Exclude<keyof TableRow, 'notes'>;

/**
 * Runs in the reader's browser, from its own source text, so it may use nothing outside itself.
 * Only one page of rows is ever in the DOM, and all that a site said goes in as text.
 */
export function runTable(): void {
  const PAGE_SIZE = 100;
  const byId = <T extends HTMLElement>(id: string): T => document.getElementById(id) as T;
  const [search, grade, status] = [
    byId<HTMLInputElement>('search'),
    byId<HTMLSelectElement>('grade'),
    byId<HTMLSelectElement>('status'),
  ];
  const [previous, next] = [byId<HTMLButtonElement>('previous'), byId<HTMLButtonElement>('next')];
  const headers = [...document.querySelectorAll<HTMLElement>('th[data-key]')];
  const bars = [...document.querySelectorAll<HTMLButtonElement>('.chart button')];
  const rows = (JSON.parse(byId('data').textContent) as TableRow[]).map((row) => ({
    row,
    text: [row.name, row.title, ...(row.notes ?? [])].join('\n').toLowerCase(),
  }));
  let shown = rows;
  let start = 0;

  function element(tag: string, className: string, ...content: (Node | string)[]): HTMLElement {
    const made = Object.assign(document.createElement(tag), { className });
    made.append(...content);
    return made;
  }

  function link(className: string, text: string, href: string | undefined): HTMLElement {
    return href ? Object.assign(element('a', className, text), { href }) : element('span', className, text);
  }

  function shareCell(share: number | undefined): HTMLElement {
    return element('td', 'share', share === undefined ? '' : `${Math.floor(share * 1000 + 1e-6) / 10}%`);
  }

  function tableRow(row: TableRow): HTMLElement {
    const title = row.title || row.href ? [link('title', row.title || 'Untitled', row.href)] : [];
    const name = link('name', row.name, /^https?:\/\//.test(row.name) ? row.name : undefined);
    const cells = [
      element('td', '', row.grade ? element('span', `badge ${row.grade}`, row.grade) : ''),
      element('td', '', ...title, name),
      element('td', row.status, row.status),
      shareCell(row.recall),
      shareCell(row.kept),
      element('td', 'notes', ...(row.notes ?? []).map((note) => element('p', '', note))),
    ];
    return element('tr', '', ...cells);
  }

  function showFrom(first: number): void {
    start = first;
    const page = shown.slice(start, start + PAGE_SIZE);
    const [from, to, all] = [start + 1, start + page.length, shown.length].map((count) => count.toLocaleString('en'));
    byId('rows').replaceChildren(...page.map(({ row }) => tableRow(row)));
    byId('range').textContent = page.length > 0 ? `${from}–${to} of ${all}` : 'Nothing matches';
    previous.disabled = start === 0;
    next.disabled = start + PAGE_SIZE >= shown.length;
  }

  function filter(): void {
    const words = search.value.toLowerCase().split(/\s+/);
    shown = rows.filter(
      ({ row, text }) =>
        (!grade.value || row.grade === grade.value) &&
        (!status.value || row.status === status.value) &&
        words.every((word) => text.includes(word)),
    );
    for (const bar of bars) bar.setAttribute('aria-pressed', String(bar.value === grade.value));
    showFrom(0);
  }

  function sort(key: SortKey, direction: 1 | -1): void {
    // Rows without the value stay last in both directions.
    rows.sort(({ row: { [key]: first } }, { row: { [key]: second } }) => {
      if (first === second) return 0;
      if (first === undefined || second === undefined) return first === undefined ? 1 : -1;
      return first < second ? -direction : direction;
    });
    filter();
  }

  for (const control of [search, grade, status]) control.addEventListener('input', filter);
  for (const bar of bars) {
    bar.addEventListener('click', () => {
      grade.value = grade.value === bar.value ? '' : bar.value;
      filter();
    });
  }
  for (const header of headers) {
    header.addEventListener('click', () => {
      const isAscending = header.getAttribute('aria-sort') !== 'ascending';
      for (const other of headers) other.removeAttribute('aria-sort');
      header.setAttribute('aria-sort', isAscending ? 'ascending' : 'descending');
      sort(header.dataset.key as SortKey, isAscending ? 1 : -1);
    });
  }
  previous.addEventListener('click', () => showFrom(start - PAGE_SIZE));
  next.addEventListener('click', () => showFrom(start + PAGE_SIZE));
  sort('concern', -1);
}
