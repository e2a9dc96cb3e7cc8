import { hash } from 'node:crypto';
import { beforeEach, describe, expect, test, vi } from 'vitest';
import { crawlSite } from '../../support/exports.js';
import { prose } from '../../support/prose.js';
import { a, list, nameOf, page, paragraphs, range, serveProgram, wiki } from './generated.js';

async function crawlPages(pages: Record<string, string>) {
  const site = await serveProgram(({ pathname, search }) => pages[pathname + search]);
  return { site, ...(await crawlSite(site.url())) };
}
const linksTo = (paths: string[], text?: string) => list(paths.map((path) => a(path, text ?? nameOf(path))));

describe.each(['with', 'without'])('%s the conventions of known platforms', (mode) => {
  beforeEach(() => void vi.stubEnv('SITEMILL_NO_CONVENTIONS', mode === 'with' ? '' : '1'));

  test("a wiki's views are variants under the address of its script", async () => {
    const { paths, pageAt } = wiki(
      (path, view, id) => `/w/index.php?title=${path.slice(6)}&${id ? `${view}_id=${id}` : `action=${view}`}`,
    );
    const site = await serveProgram(pageAt);
    expect((await crawlSite(site.url())).exported).toEqual(['/', ...paths].sort());
  });

  test('a forum gives each page of each thread once, though its list links to the last post and to the next thread', async () => {
    const threads = range(9, 11);
    const own = (id: number, part: number) => `/topic.php?f=1&t=${id}${part ? `&start=${part}0` : ''}`;
    const thread = (id: number, part: number) =>
      page(nameOf(`t${id}`), paragraphs(`${id} ${part}`) + linksTo([own(id, 0), own(id, 1), own(id, 2)], '›'), {
        menu: a(`${own(id, 0)}&view=next`),
      });
    const rows = threads.map(
      (id) => `${a(own(id, 0), nameOf(`t${id}`))} <i>${a(`/topic.php?p=${id}9#p${id}9`, 'Last post')}</i>`,
    );
    const pages: Record<string, string> = { '/': page('Forum', list(rows)) };
    for (const id of threads) {
      for (const part of [0, 1, 2]) pages[own(id, part)] = thread(id, part);
      pages[`/topic.php?p=${id}9`] = thread(id, 2);
      pages[`${own(id, 0)}&view=next`] = thread(11 + (id % 9), 0);
    }
    expect((await crawlPages(pages)).exported).toEqual(
      ['/', ...threads.flatMap((id) => [0, 1, 2].map((part) => own(id, part)))].sort(),
    );
  });

  test.each([
    ['path', (view: string, at: string, file: string) => `/r/${view}/${at}/${file}`],
    ['query', (view: string, at: string, file: string) => `/r/${view}/${file}${at === 'trunk' ? '' : `?id=${at}`}`],
  ])('a code browser with commits in the %s gives no file as it once was', async (_, address) => {
    const files = ['alpha', 'beta', 'gamma', 'delta'];
    const commits = range(6).map((number) => hash('sha1', `${number}`));
    const today = files.map((file) => address('blob', 'trunk', file));
    const pages: Record<string, string> = { '/': page('Code', linksTo(today)) };
    for (const file of files)
      for (const at of ['trunk', ...commits]) {
        const history = linksTo(
          commits.map((commit) => address('blob', commit, file)),
          '@',
        );
        pages[address('blob', at, file)] = page(
          `${file} at ${at.slice(0, 7)}`,
          paragraphs(file) + paragraphs(file + at, 1),
          {
            menu: a(address('log', at, file)) + history,
          },
        );
      }
    expect((await crawlPages(pages)).exported).toEqual(['/', ...today].sort());
  });

  test('filters that combine in the path give no file, and no product is lost', async () => {
    const filters = ['blau', 'gross', 'leder', 'neu', 'rot', 'warm'];
    const products = range(64, 0).map((id) => `/ware/w${id}`);
    const site = await serveProgram(({ pathname }) => {
      if (products.includes(pathname)) return page(nameOf(pathname), paragraphs(pathname, 1));
      const [, folder, ...chosen] = pathname.split('/');
      if (folder !== 'schuhe') return !folder && page('Laden', paragraphs('home') + a('/schuhe'));
      const items = products.filter((_, id) => chosen.every((one) => (id >> filters.indexOf(one)) & 1));
      const menu = filters.map((one) => a(`/schuhe/${[...new Set([...chosen, one])].sort().join('/')}`)).join(' ');
      return page('Schuhe', linksTo(items), { menu });
    });
    const { exported } = await crawlSite(site.url());
    expect(exported).toEqual(['/', '/schuhe', ...filters.map((one) => `/schuhe/${one}`), ...products].sort());
    expect(site.requests.length - exported.length).toBeLessThan(15);
  });

  test("a version's short pages and a category's pager are no combinations of filters", async () => {
    const pages: Record<string, string> = {};
    const posts = range(16).map((id) => `/post/p${id}`);
    for (const post of posts) pages[post] = page(nameOf(post), paragraphs(post, 1));
    for (const [at, folder] of ['/blog', '/blog/tee'].entries()) {
      pages[folder] = page('Blog', linksTo(posts.slice(at, 8)) + a(`${folder}/page/2`));
      pages[`${folder}/page/2`] = page('Blog', linksTo(posts.slice(8 + at)));
    }
    for (const folder of ['/docs', '/docs/jammy']) {
      const names = ['alpha', 'beta', 'gamma', 'delta'];
      pages[folder] = page('Docs', linksTo(names.map((name) => `${folder}/${name}`)));
      for (const name of names) pages[`${folder}/${name}`] = page(name, `<p>${prose(name, 10)}</p>`);
    }
    pages['/'] = page('Home', linksTo(['/blog', '/blog/tee', '/docs', '/docs/jammy']));
    expect((await crawlPages(pages)).exported).toEqual(Object.keys(pages).sort());
  });

  test.each([
    ['a word', (id: number) => `/?sana=${'abcdefg'[id]}`, false],
    ['two numbers', (id: number) => `/?kat=${id % 2}&id=${id}`, false],
    ['a name that wikis give to a view', (id: number) => `/?source=${id}`, false],
    ["a word in the front page's menu", (id: number) => `/?sivu=${'abcdefg'[id]}`, true],
  ])('short pages that share a title and differ by %s are all exported', async (_, address, isInMenu) => {
    const paths = range(6).map(address);
    const links = linksTo(paths, '›');
    const pages = Object.fromEntries(paths.map((path) => [path, page('Seura', `<p>${prose(path, 7)}.</p>`)]));
    pages['/'] = page('Seura', paragraphs('home') + (isInMenu ? '' : links), { menu: isInMenu ? links : '' });
    expect((await crawlPages(pages)).exported).toEqual(['/', ...paths].sort());
  });
});

test('the later pages of an article are exported, though they alone are noindex', async () => {
  const pages: Record<string, string> = { '/': page('Home', a('/story')) };
  for (const query of ['', '?teil=2', '?teil=3'])
    pages[`/story${query}`] = page('Story', paragraphs(query) + a('?teil=2') + a('?teil=3'), {
      head: query && '<meta name="robots" content="noindex">',
    });
  expect((await crawlPages(pages)).exported).toEqual(Object.keys(pages).sort());
});

test("a thread's second page is exported, though its first has another address", async () => {
  const pages = {
    '/': page('Home', a('/thread')),
    '/thread': page('Tides', paragraphs('first'), { menu: a('/show?t=1', '1') + a('/show?t=1&start=10', '2') }),
    '/show?t=1': page('Tides', paragraphs('first')),
    '/show?t=1&start=10': page('Tides', paragraphs('second')),
  };
  expect((await crawlPages(pages)).exported).toEqual(['/', '/show?t=1&start=10', '/thread']);
});

test('a view of a listing that counts 0 items is a variant', async () => {
  const { exported } = await crawlPages({
    '/': page('Home', paragraphs('home') + a('/log') + a('/log?art=notiz', 'Alle Notizen')),
    '/log': page('Log', linksTo(['/a', '/b', '/c', '/d'])),
    '/log?art=notiz': page('Log', '<h2>0 Notizen gefunden</h2>'),
  });
  expect(exported).toEqual(['/', '/log']);
});

test.each(['/posting.php?mode=quote&p=', '/tili?takaisin=%2Fsivu%2F'])(
  'sign-in forms at %s cost a few requests',
  async (start) => {
    const forms = range(30).map((id) => start + id);
    const form = '<title>Login</title><form><input name="user"><input type="password"><button>OK</button></form>';
    const { site } = await crawlPages({
      ...Object.fromEntries(forms.map((path) => [path, form])),
      '/': page('Thread', paragraphs('thread') + linksTo(forms, '↩')),
    });
    expect(site.requests.length).toBeLessThan(10);
  },
);
