import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { beforeEach, describe, expect, test, vi } from 'vitest';
import { crawl } from '../../../src/index.js';
import { sitemill, start } from '../../support/cli.js';
import { contentOf, crawlSite } from '../../support/exports.js';
import { scratchFolder } from '../../support/folders.js';
import { prose } from '../../support/prose.js';
import { redirect, type Handler } from '../../support/site.js';
import { a, calendar, list, nameOf, page, paragraphs, range, serveProgram, shop, wiki } from './generated.js';

const WELL_KNOWN = (path: string, view: string, id?: number) =>
  path +
  ({ print: '?print=1', reply: `?replytocom=${id}`, revision: `?oldid=${id}`, diff: `?diff=${id}` }[view] ??
    `?action=${view}`);
const FOREIGN = (path: string, view: string, id?: number) =>
  id ? `${path}?${view[2]}x=${id}` : `${path}?nakyma=${[...view].reverse().join('')}`;

describe.each(['with', 'without'])('%s the conventions of known platforms', (mode) => {
  beforeEach(() => void vi.stubEnv('SITEMILL_NO_CONVENTIONS', mode === 'with' ? '' : '1'));

  test('a shop gives all its products and list pages, and no file for a filter', async () => {
    // No convention knows this shop's words, so it is crawled at its full size only once.
    const products = mode === 'with' ? 400 : 100;
    const site = await serveProgram(shop(products));
    const { exported, summary } = await crawlSite(site.url());
    expect(exported.filter((path) => path.startsWith('/ware/'))).toHaveLength(products);
    expect(exported.filter((path) => path.includes('?')).sort()).toEqual(
      range(products / 20 - 1, 2)
        .map((number) => `/sortiment?seite=${number}`)
        .sort(),
    );
    expect(site.requests.length - exported.length).toBeLessThan(60);
    expect(summary.skippedFamilies.map(({ pattern }) => pattern).join()).toContain('groesse=');
  });

  test.each([WELL_KNOWN, FOREIGN])('reply, print, edit, history, diff and old views are variants', async (address) => {
    const { paths, pageAt } = wiki(address);
    const site = await serveProgram(pageAt);
    const { exported, row } = await crawlSite(site.url());
    expect(exported).toEqual(['/', ...paths].sort());
    for (const path of paths)
      expect(row(address(path, 'print'))).toMatchObject({
        status: 'skipped',
        reason: 'variant',
        variant_of: site.url(path),
      });
    expect(site.requests.length).toBeLessThan(40);
  });

  test('so are printable pages in a folder of their own', async () => {
    const names = range(10).map((number) => `story-${'abcdefghijk'[number]}`);
    const site = await serveProgram(({ pathname }) => {
      const [, folder, name] = pathname.split('/');
      if (!folder) return page('News', list(names.map((one) => a(`/news/${one}`, one))));
      return (
        names.includes(name) && page(name, paragraphs(name), { menu: folder === 'news' ? a(`/tulosta/${name}`) : '' })
      );
    });
    expect((await crawlSite(site.url())).exported).toEqual(['/', ...names.map((name) => `/news/${name}`)]);
  });

  test.each([
    ['of another form', (thread: number) => `/aihe/${thread}`, (thread: number) => `/aihe/${thread}`],
    [
      'of the same form, where the list names the last one',
      (thread: number) => `/viesti/${thread}3`,
      (thread: number) => `/viesti/${thread}0`,
    ],
  ])('a thread is exported once, though each reply has an address %s', async (_, listed, own) => {
    const threads = range(12, 10);
    const address = (path: string) =>
      own(10).startsWith('/aihe') ? path : path.replace(/\d+$/, (id) => `c0ffee${id}ab`);
    const site = await serveProgram(({ pathname }) => {
      if (pathname === '/') return page('Foorumi', list(threads.map((id) => a(address(listed(id)), nameOf(`t${id}`)))));
      const thread = Number(/^\/(?:aihe|viesti)\/(?:c0ffee)?(\d\d)/.exec(pathname)?.[1]);
      const posts = range(4, 0).map(
        (post) => `<h2>${a(address(`/viesti/${thread}${post}`), `#${post}`)}</h2>${paragraphs(`${thread} ${post}`, 1)}`,
      );
      return threads.includes(thread) && page(nameOf(`t${thread}`), posts.join(''));
    });
    expect((await crawlSite(site.url())).exported).toEqual(['/', ...threads.map((id) => address(own(id)))]);
  });

  test('translations, versions and tabs are pages', async () => {
    const names = ['alpha', 'beta', 'gamma', 'delta', 'omega'];
    const site = await serveProgram(({ pathname, search }) => {
      const [, edition, name] = pathname.split('/');
      if (!edition) return page('Manual', list(names.map((one) => a(`/jammy/${one}`, one))));
      if (!names.includes(name)) return undefined;
      const links = [
        ...names.map((one) => `/${edition}/${one}`),
        `/noble/${name}`,
        `/v1/${name}`,
        '?kieli=fi',
        '?osa=arviot',
        '?julkaisu=2.1',
      ];
      const text = paragraphs(name + (search.includes('2.1') ? '' : search));
      return page(name, text, {
        menu: edition === 'jammy' ? links.map((link) => a(link)).join(' ') : names.map((one) => a(one)).join(' '),
        lang: search.includes('=fi') ? 'fi' : 'de',
      });
    });
    const { exported, summary } = await crawlSite(site.url());
    expect([exported.length, summary.skippedFamilies]).toEqual([1 + names.length * 6, []]);
  });
});

describe('hints', () => {
  const canonical = (path: string) => ({ head: `<link rel="canonical" href="${path}">` });

  test.each([true, false])(
    'one product under three addresses is one page, linked under its own or not: %s',
    async (isLinked) => {
      const addresses = [
        '/collections/a/products/x',
        '/collections/b/products/x',
        ...(isLinked ? ['/products/x'] : []),
      ];
      const site = await serveProgram(({ pathname }) => {
        if (pathname === '/') return page('Shop', list(addresses.map((path) => a(path, 'The kettle'))));
        const back = pathname.startsWith('/collections') ? `<p>${a('/', `Back to ${pathname.split('/')[2]}`)}</p>` : '';
        return (
          pathname.endsWith('/products/x') && page('Kettle', paragraphs('kettle') + back, canonical('/products/x'))
        );
      });
      const { exported, row } = await crawlSite(site.url());
      expect(exported).toEqual(['/', '/products/x']);
      expect(row(addresses[0])).toMatchObject({ reason: 'variant', variant_of: site.url('/products/x') });
    },
  );

  test.each([
    ['name / as canonical', canonical('/'), ''],
    ['are noindex', { head: '<meta name="robots" content="noindex,nofollow">' }, ''],
    ['are linked as nofollow', {}, 'rel="nofollow"'],
  ])('mean nothing where all pages %s', async (_, parts, attributes) => {
    const paths = [
      '/kettle',
      '/pan',
      ...range(12).flatMap((id) => [`/?id=${id}`, `/show?page=${id}`]),
      '/?sivu=yhteys',
    ];
    const site = await serveProgram(({ pathname, search }) => {
      const main =
        pathname + search === '/'
          ? list(paths.map((path) => a(path, nameOf(path), attributes)))
          : paragraphs(pathname + search, 1) + paragraphs('terms', 3);
      return ['/', ...paths].includes(pathname + search) && page('Shop', main, parts);
    });
    expect((await crawlSite(site.url())).exported).toEqual(['/', ...paths].sort());
  });
});

test("a wiki's missing topic is no page for showing the logo, and a picture's own page is one", async () => {
  const head = '<meta name="robots" content="noindex">';
  const site = await serveProgram(({ search }) => {
    const links = ['fehlt', 'bild'].map((id) => a(`/w.php?id=${id}`, nameOf(id)));
    if (!search) return page('Wiki', paragraphs('home') + list(links));
    const picture = search.endsWith('bild') ? '<img src="/mill.jpg">' : a('/', '<img src="/head.png"> Wiki');
    return page(nameOf(search), `<p>${picture}</p><p>${prose(search, 20)}</p>`, { head });
  });
  expect((await crawlSite(site.url())).exported).toEqual(['/', '/w.php?id=bild']);
});

test('the route on which an app opens keeps its own address', async () => {
  const routes = ['eins', 'zwei', 'drei'].map((name) => `/?weg=${name}`);
  const site = await serveProgram(({ pathname, searchParams }) => {
    const name = searchParams.get('weg') ?? 'eins';
    const script = `<script>document.querySelector('main').innerHTML += '${paragraphs(name)}'</script>`;
    return pathname === '/' && page(name, '', { menu: routes.map((route) => a(route)).join(' ') }) + script;
  });
  expect((await crawlSite(site.url(), { render: 'always' })).exported).toEqual(['/', ...routes].sort());
});

describe('dated pages', () => {
  test.each([
    ['path', 300, (date: string) => `/kalenteri/${date.replaceAll('-', '/')}`],
    ['query', 40, (date: string) => `/kalenteri?${date.length > 7 ? 'pv' : 'kk'}=${date}`],
  ])('a calendar by %s ends soon, and costs neither one of %i posts nor an event', async (_, posts, address) => {
    const days = calendar(address, { '2027-04-17': prose('event', 9) });
    const site = await serveProgram((url) => {
      const post = /^\/blogi\/k(\d+)$/.exec(url.pathname)?.[1];
      if (post) return page(nameOf(post), paragraphs(post, 1));
      return url.pathname === '/'
        ? page('Blogi', list(range(posts).map((id) => a(`/blogi/k${id}`, nameOf(`${id}`)))), {
            menu: a(address('2027-01')),
          })
        : days(url);
    });
    const { exported, summary } = await crawlSite(site.url());
    expect(exported.filter((path) => path.startsWith('/blogi/'))).toHaveLength(posts);
    expect(exported).toContain(address('2027-04-17'));
    expect(site.requests.length).toBeLessThan(posts + 150);
    expect(summary.skippedFamilies).toContainEqual(
      expect.objectContaining({ reason: 'trap', detail: expect.stringContaining('endless calendar') }),
    );
  });

  test('a comic with one new picture a day and no text is exported whole', async () => {
    const dayOf = (number: number) => new Date(Date.UTC(2026, 0, number)).toISOString().slice(0, 10);
    const days = range(120).map(dayOf);
    const site = await serveProgram(({ pathname }) => {
      const at = days.indexOf(pathname.slice('/strip/'.length));
      if (pathname === '/') return page('Comic', a(`/strip/${days[0]}`, 'First'));
      return (
        at >= 0 &&
        page('Comic', `<img src="/art/${days[at]}.png" width="800" height="300">`, {
          menu: at < 119 ? a(days[at + 1], '›') : '',
        })
      );
    });
    expect((await crawlSite(site.url())).exported).toHaveLength(121);
  });
});

test.each([
  (path: string) => `<p>Ничего не найдено по адресу ${path}</p>`,
  () => '<p>お探しのページは見つかりませんでした。</p>',
])('dead links are broken on a site that answers 200 to anything', async (notice) => {
  const pages: Record<string, string> = {
    '/': page('Home', list(['/real', '/gone', '/old/page.html'].map((path) => a(path)))),
    '/real': page('Real', paragraphs('real')),
  };
  const site = await serveProgram(
    ({ pathname }) => !/robots|sitemap/.test(pathname) && (pages[pathname] ?? page('Упс', notice(pathname))),
  );
  const { exported, row, out } = await crawlSite(site.url());
  expect(exported).toEqual(['/', '/real']);
  expect([row('/gone')!.status, row('/old/page.html')!.status]).toEqual(['broken', 'broken']);
  delete pages['/real'];
  expect((await crawlSite(site.url(), { out })).row('/real')).toMatchObject({
    reason: 'change-held',
    file: row('/real')!.file,
  });
  expect((await crawlSite(site.url(), { out, confirmChanges: true })).row('/real')!.status).toBe('removed');
});

test('a sign-in page is a skip for a guest, wherever it stands, and a failure for one who was signed in', async () => {
  const form = '<title>Kirjaudu</title><form><input name="user"><input type="password"><button>OK</button></form>';
  const routes = {
    '/': page('Home', list(['/tili', '/jasenet', '/oma'].map((path) => a(path)))),
    '/tili': form,
    '/jasenet': redirect('/tili?next=x'),
    '/oma': { status: 401 },
  };
  const site = await serveProgram(({ pathname }) => routes[pathname as '/']);
  const out = scratchFolder();
  expect((await sitemill(['crawl', site.url(), '--rate', '0', '--out', out])).code).toBe(0);
  expect((await crawlSite(site.url(), { out })).rows.slice(1).map(({ reason }) => reason)).toEqual(
    Array(3).fill('sign-in-page'),
  );
  expect((await crawlSite(site.url(), { header: 'Authorization: Bearer old' })).summary.failed).toBe(3);
});

describe('the result', () => {
  const mixed = () => {
    const [store, articles] = [shop(60), wiki(FOREIGN)];
    const menu = [articles.paths, '/sortiment']
      .flat()
      .map((path) => a(path))
      .join(' ');
    return (url: URL) =>
      url.pathname === '/' ? page('Home', paragraphs('home'), { menu }) : (store(url) ?? articles.pageAt(url));
  };

  test('does not depend on the order of responses or on kills, and stays put on a recrawl', async () => {
    const site = await serveProgram(mixed());
    const plain = await crawlSite(site.url());
    const expected = contentOf(plain.out);
    const serve = site.routes['*'] as Handler;
    let requests = 0;
    site.routes['*'] = async (...call) => sleep((++requests * 37) % 23, await serve(...call));
    expect(contentOf((await crawlSite(site.url())).out)).toEqual(expected);

    const out = scratchFolder();
    for (const after of [25, 70, 25]) {
      const killed = start(['crawl', site.url(), '--rate', '0', '--out', out]);
      requests = 0;
      site.routes['*'] = (...call) => (++requests === after && killed.child.kill('SIGKILL'), serve(...call));
      expect((await killed.done).code).toBeNull();
    }
    site.routes['*'] = serve;
    await crawlSite(site.url(), { out });
    expect(contentOf(out)).toEqual(expected);
    expect((await crawlSite(site.url(), { out })).summary).toMatchObject({
      added: 0,
      changed: 0,
      removed: 0,
      unchanged: plain.exported.length,
    });
  });

  test("spends a cap on real pages, and keeps probes out of the library's stream", async () => {
    const site = await serveProgram(mixed());
    const streamed = [];
    for await (const { url } of crawl(site.url(), { out: scratchFolder(), rate: 0, maxPages: 76 })) streamed.push(url);
    expect(streamed.filter((url) => /\?(?!seite=\d$)/.test(url))).toEqual([]);
    expect(streamed).toHaveLength(76);
  });
});

describe('the user', () => {
  const { paths, pageAt } = wiki(WELL_KNOWN);

  test('is told of each family, and can take it in', async () => {
    const site = await serveProgram(pageAt);
    const out = scratchFolder();
    const { stdout, code } = await sitemill(['crawl', site.url(), '--rate', '0', '--out', out]);
    expect([code, stdout]).toEqual([0, expect.stringContaining('?print=*: 12 (variant)')]);
    expect(readFileSync(join(out, 'report.md'), 'utf8').replaceAll('\\', '')).toContain(
      "--include '/**' --include '/*print=*'",
    );
    expect((await sitemill(['report', out, '--url', site.url(`${paths[0]}?print=1`)])).stdout).toMatch(
      /variant[^]*Variant of/,
    );
    const { exported } = await crawlSite(site.url(), { include: ['/**', '/*print=*'] });
    expect(exported).toEqual(['/', ...paths.flatMap((path) => [path, `${path}?print=1`])].sort());
  });

  test('keeps what a sitemap or the command line names', async () => {
    const named = [`${paths[0]}?print=1`, `${paths[1]}?print=1`];
    const site = await serveProgram((url) =>
      url.pathname === '/sitemap.xml' ? `<urlset><url><loc>${url.origin}${named[0]}</loc></url></urlset>` : pageAt(url),
    );
    expect((await crawlSite([site.url(), site.url(named[1])])).exported).toEqual(expect.arrayContaining(named));
  });

  test('keeps the variants of an older export until --prune, which also applies a narrower scope', async () => {
    const site = await serveProgram(pageAt);
    const { out, files } = await crawlSite(site.url(), { allUrls: true });
    expect(files).toHaveLength(1 + 12 * 13);
    const kept = await crawlSite(site.url(), { out });
    expect(kept.files).toEqual(files);
    expect(kept.summary).toMatchObject({
      variantsKept: 144,
      failed: 0,
      warnings: [expect.stringContaining('--prune')],
    });
    const pruned = await crawlSite(site.url(), { out, prune: true, exclude: [`${paths[0]}*`, '*?nothing=*'] });
    expect(pruned.files).toHaveLength(12);
    expect(pruned.removed).toHaveLength(145);
    expect(pruned.changes.filter(({ change }) => change === 'removed')).toHaveLength(145);
    expect(pruned.summary.warnings).toEqual(['--exclude *?nothing=* matched no URL that the crawl met.']);
  });
});
