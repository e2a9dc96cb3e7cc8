import { prose } from '../../support/prose.js';
import { serveSite, type Route } from '../../support/site.js';

export const range = (count: number, from = 1) => Array.from({ length: count }, (_, at) => at + from);
export const a = (href: string, text = 'more', attributes = '') => `<a href="${href}" ${attributes}>${text}</a>`;
export const paragraphs = (seed: string, count = 2) =>
  range(count)
    .map((part) => `<p>${prose(`${seed} ${part}`, 40)}</p>`)
    .join('');
export const nameOf = (seed: string) => prose(`name ${seed}`, 3);
export const list = (items: string[]) => `<ul>${items.map((item) => `<li>${item}</li>`).join('')}</ul>`;

export function page(title: string, main: string, { head = '', menu = '', lang = 'de' } = {}) {
  return `<!doctype html><html lang="${lang}"><head><title>${title}</title>${head}</head><body><nav>${a('/', 'Start')} ${menu}</nav><main><h1>${title}</h1>${main}</main></body></html>`;
}

/** Serves whatever `pageAt` makes of a URL, and 404 for the rest. */
export function serveProgram(pageAt: (url: URL) => Route | undefined | false) {
  return serveSite({
    '*': (request) => pageAt(new URL(request.url!, `http://${request.headers.host}`)) || { status: 404 },
  });
}

const FILTERS: Record<string, string[]> = {
  farbe: ['rot', 'blau', 'gelb', 'weiss'],
  groesse: ['38', '40', '42', '44', '46'],
  marke: ['1', '2', '3', '4', '5', '6'],
  stoff: ['wolle', 'leinen', 'seide'],
  preis: ['0-50', '50-100', '100-200'],
};

/** A list of products, twenty to a page, with five filters and a sort order that combine. */
export function shop(count: number) {
  return ({ pathname, searchParams: query }: URL) => {
    const product = Number(/^\/ware\/w(\d+)$/.exec(pathname)?.[1]);
    if (product) return page(`${nameOf(`w${product}`)} w${product}`, paragraphs(`w${product}`, 1));
    if (pathname === '/') return page('Laden', paragraphs('home') + a('/sortiment', 'Unser Sortiment'));
    if (pathname !== '/sortiment') return undefined;
    let items = range(count);
    for (const [key, values] of Object.entries(FILTERS))
      if (query.has(key)) items = items.filter((id) => values[(id * 7 + (id >> 3)) % values.length] === query.get(key));
    if (query.get('folge') === 'ab') items.reverse();
    const withParameter = (key: string, value: string) => {
      const next = new URLSearchParams(query);
      next.delete('seite');
      next.set(key, value);
      return `?${next}`;
    };
    const number = Number(query.get('seite') ?? 1);
    const cards = items
      .slice(number * 20 - 20, number * 20)
      .map(
        (id) =>
          `${a(`/ware/w${id}`, `${nameOf(`w${id}`)} w${id}`)}<p>${prose(`teaser ${id}`, 12)}</p><p>${id}.95 €</p>`,
      );
    const pager = number * 20 < items.length ? a(withParameter('seite', `${number + 1}`), '›') : '';
    const filters = Object.entries({ ...FILTERS, folge: ['auf', 'ab'] }).flatMap(([key, values]) =>
      values.map((value) => a(withParameter(key, value), value)),
    );
    return page('Sortiment', `<p>${items.length} Artikel</p>${list(cards)}${pager}`, { menu: filters.join(' ') });
  };
}

/** Twelve articles, each with views that no hint marks. `address` spells a view of an article. */
export function wiki(address: (path: string, view: string, revision?: number) => string) {
  const paths = range(12).map((number) => `/wiki/${nameOf(`a${number}`).replaceAll(' ', '_')}`);
  const views = new Map<string, () => string>();
  for (const path of paths) {
    const title = path.slice(6).replaceAll('_', ' ');
    const text = paragraphs(path, 3);
    const old = `${paragraphs(path, 2)}<p>${prose(`old ${path}`, 10)} withdrawn</p>`;
    const revisions = range(3).map((at) => paths.indexOf(path) * 10 + at + 1000);
    const menu = ['print', 'edit', 'history'].map((view) => a(address(path, view), view)).join(' ');
    const comments = revisions.map((id) => a(address(path, 'reply', id), '↩')).join(' ');
    views.set(path, () => page(title, text, { menu: menu + comments }));
    views.set(
      address(path, 'print'),
      () => `<title>${title}</title><h1>${title}</h1>${text}<p>Gedruckt aus dem Wiki</p>`,
    );
    views.set(address(path, 'edit'), () =>
      page(
        `${title} bearbeiten`,
        `<p>Bitte nur eigene Texte einstellen, und die Regeln lesen.</p><form><textarea>${text}</textarea></form>`,
        { menu },
      ),
    );
    const entries = revisions.map(
      (id) =>
        `${a(address(path, 'revision', id), `${id % 28}.3.2026`)} ${a(address(path, 'diff', id), '±')} ${prose(`note ${id}`, 5)}`,
    );
    views.set(address(path, 'history'), () => page(`Verlauf von ${title}`, list(entries), { menu }));
    for (const id of revisions) {
      views.set(address(path, 'reply', id), () =>
        page(title, `${text}<h2>Antwort an ${nameOf(`user ${id}`)}</h2>`, { menu }),
      );
      views.set(address(path, 'revision', id), () => page(title, old, { menu }));
      views.set(address(path, 'diff', id), () =>
        page(`${title}: Unterschied`, `<p>${prose(`old ${path}`, 10)} withdrawn</p>`, { menu }),
      );
    }
  }
  const home = page('Wiki', list(paths.map((path) => a(path, path.slice(6)))));
  return { paths, pageAt: ({ pathname, search }: URL) => (pathname === '/' ? home : views.get(pathname + search)?.()) };
}

/** Month and day views without end, with an event on each of `events`' days. */
export function calendar(address: (date: string) => string, events: Record<string, string> = {}) {
  const day = (date: Date) => date.toISOString().slice(0, 10);
  const said = (date: Date, options: Intl.DateTimeFormatOptions) =>
    date.toLocaleDateString('fi', { ...options, timeZone: 'UTC' });
  return (url: URL) => {
    const [, month, dayOfMonth] = /(\d{4}\D\d\d)(?:\D(\d\d))?/.exec(url.pathname + url.search) ?? [];
    if (!month) return undefined;
    const date = new Date(`${month.replace(/\D/, '-')}-${dayOfMonth ?? '01'}`);
    const moved = (months: number, days = 0) =>
      new Date(Date.UTC(date.getUTCFullYear(), date.getUTCMonth() + months, date.getUTCDate() + days));
    if (dayOfMonth) {
      const text = events[day(date)] ? paragraphs(day(date)) : '<p>Ei tapahtumia.</p>';
      return page(
        said(date, { dateStyle: 'full' }),
        text + [-1, 1].map((by) => a(address(day(moved(0, by))), '»')).join(' '),
      );
    }
    const days = range(28, 0).map((at) => day(moved(0, at)));
    const grid = list(days.map((one) => `${a(address(one), one.slice(8))} ${events[one] ?? ''}`));
    return page(
      said(date, { month: 'long', year: 'numeric' }),
      grid + [-1, 1].map((by) => a(address(day(moved(by)).slice(0, 7)), '»')).join(' '),
    );
  };
}
