import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { setTimeout as sleep } from 'node:timers/promises';
import { crawlSite, fileOf } from '../support/exports.js';
import { article, redirect, serveSite } from '../support/site.js';
import { sitemapIndex, urlset } from '../support/sitemaps.js';

describe('links', () => {
  test('resolve against the final URL, whose folder joins the scope', async () => {
    const site = await serveSite({
      '/latest': redirect('/v3/guide/'),
      '/v3/guide/': article('Guide', ['setup', '../api/']),
      '/v3/guide/setup': article('Setup'),
      '/v3/api/': article('API'),
    });
    const result = await crawlSite(site.url('/latest'));
    expect(result.exported).toEqual(['/v3/guide/', '/v3/guide/setup']);
    expect(result.row('/latest')).toMatchObject({ status: 'redirected', redirect_to: site.url('/v3/guide/') });
    expect(result.row('/v3/api/')).toMatchObject({ reason: 'out-of-scope', found_on: site.url('/v3/guide/') });

    site.routes['/'] = article('Home', ['/latest']);
    expect((await crawlSite(site.url())).exported).toEqual(['/', '/v3/api/', '/v3/guide/', '/v3/guide/setup']);
  });

  test('resolve against <base href>, in the queue and in the Markdown', async () => {
    const site = await serveSite({
      '/': article('Home', ['/a/b.html']),
      '/a/b.html': `<base href="/v2/">${article('B', [], '<p>Read <a href="c.html">the next part</a> too.</p>')}`,
      '/v2/c.html': article('C'),
    });
    const result = await crawlSite(site.url());
    expect(result.exported).toContain('/v2/c.html');
    expect(result.text('/a/b.html')).toContain(`(${site.url('/v2/c.html')})`);
  });

  test('that differ in an anchor or a tracking parameter are one page, fetched once', async () => {
    const site = await serveSite({
      '/': article('Home', ['/faq#ship', '/faq#pay', '/faq?utm_source=x']),
      '/faq': article('FAQ'),
    });
    expect((await crawlSite(site.url())).exported).toEqual(['/', '/faq']);
    expect(site.requests.filter(({ path }) => path.startsWith('/faq'))).toHaveLength(1);
  });

  test('that are long, or differ in a trailing slash, get a file each', async () => {
    const paths = ['/a', '/a/', `/${'x'.repeat(400)}1`, `/${'x'.repeat(400)}2`];
    const site = await serveSite({ '/': article('Home', paths), '*': (request) => article(`Page ${request.url}`) });
    const result = await crawlSite(site.url());
    for (const path of paths) expect(result.row(path)?.file).toBe(fileOf(site.url(path)));
    expect(result.files).toHaveLength(5);
  });

  test('in a meta refresh or a frameset are followed', async () => {
    const site = await serveSite({
      '/': `<meta http-equiv="Refresh" content="0; URL='frames.html'">`,
      '/frames.html': '<frameset><frame src="menu.html"><frame src="body.html"></frameset>',
      '/menu.html': article('Menu', ['more.html']),
      '/body.html': article('Body'),
      '/more.html': article('More'),
    });
    const result = await crawlSite(site.url());
    expect(result.row('/')?.status).toBe('redirected');
    expect(result.exported).toEqual(['/body.html', '/frames.html', '/menu.html', '/more.html']);
    expect(result.text('/frames.html')).toContain('all about Body');
  });

  test('to media, data and source copies are recorded and not requested, unless included', async () => {
    const site = await serveSite({
      '/': article('Home', ['/a.png', '/data.json', '/_sources/index.rst.txt', '/index.md', '/wiki/File:Map.png']),
      '/data.json': { headers: { 'content-type': 'application/json' }, body: '{"answer": 42}' },
      '/wiki/File:Map.png': article('Map'),
    });
    const result = await crawlSite(site.url());
    expect(result.rows.map(({ reason }) => reason)).toEqual([
      undefined,
      'source-copy',
      'unsupported-type',
      'data-file',
      'source-copy',
      undefined,
    ]);
    expect(site.hits('/a.png') + site.hits('/data.json')).toBe(0);
    expect((await crawlSite(site.url(), { include: '*.json' })).exported).toEqual(['/', '/data.json']);
  });
});

describe('redirects', () => {
  test('to another origin or a forbidden path are recorded, and the target is never requested', async () => {
    const other = await serveSite({ '*': article('Other') });
    const site = await serveSite({
      '/robots.txt': 'User-agent: *\nDisallow: /private',
      '/': article('Home', ['/out', '/in']),
      '/out': redirect(other.url('/x')),
      '/in': redirect('/private/x'),
    });
    const result = await crawlSite(site.url());
    expect(result.row('/out')).toMatchObject({
      status: 'redirected',
      redirect_to: other.url('/x'),
      found_on: site.url(),
    });
    expect(result.row('/in')?.detail).toContain('Disallow: /private');
    expect(result.row('/private/x')).toMatchObject({ status: 'skipped', reason: 'robots' });
    expect(other.requests).toEqual([]);
    expect(site.hits('/private/x')).toBe(0);
  });

  test("of the start URL to another origin move the crawl there, under that origin's robots.txt", async () => {
    const www = await serveSite({
      '/robots.txt': 'User-agent: *\nDisallow: /b',
      '/': article('Home', ['/a', '/b']),
      '/a': article('A'),
    });
    const bare = await serveSite({ '/': redirect(www.url(), 301) });
    const result = await crawlSite(bare.url());
    expect(result.exported).toEqual([www.url(), www.url('/a')]);
    expect(www.hits('/b')).toBe(0);
  });

  test('in a loop fail, while one that only sets a cookie succeeds', async () => {
    const site = await serveSite({
      '/': article('Home', ['/loop', '/gate']),
      '/loop': redirect('/loop2'),
      '/loop2': redirect('/loop'),
      '/gate': ({ headers }) =>
        headers.cookie ? article('Gate') : { status: 302, headers: { location: '/gate', 'set-cookie': 'ok=1' } },
    });
    const result = await crawlSite(site.url());
    expect(result.row('/loop')).toMatchObject({ status: 'failed', reason: 'too-many-redirects' });
    expect(result.row('/gate')?.status).toBe('ok');
  });

  test('of the start URL to a sign-in page stop the crawl', async () => {
    const site = await serveSite({ '/docs/': redirect('/login?next=/docs/') });
    await expect(crawlSite(site.url('/docs/'))).rejects.toThrow(/sign-in page.*sitemill login/);
  });
});

describe('sitemaps', () => {
  test('an index that lists itself and a missing child gives the rest, and one warning', async () => {
    const site = await serveSite({ '/': article('Home'), '/orphan': article('Orphan') });
    site.routes['/sitemap.xml'] = sitemapIndex(...['/sitemap.xml', '/missing.xml', '/s.xml.gz'].map(site.url));
    site.routes['/s.xml.gz'] = { body: gzipSync(urlset(site.url('/orphan'))) };
    const result = await crawlSite(site.url());
    expect(result.row('/orphan')).toMatchObject({ status: 'ok', depth: 0, found_on: site.url('/s.xml.gz') });
    expect(result.summary.warnings).toEqual([expect.stringContaining('/missing.xml')]);
  });

  test('that name another host, like canonical links, lead to no request', async () => {
    const other = await serveSite({ '*': article('Other') });
    const site = await serveSite({
      '/robots.txt': 'Sitemap: file:///etc/passwd',
      '/sitemap.xml': urlset(other.url('/a'), 'file:///etc/passwd'),
      '/': `<link rel="canonical" href="${other.url()}">${article('Home')}`,
    });
    expect((await crawlSite(site.url())).exported).toEqual(['/']);
    expect(other.requests).toEqual([]);
  });

  test('nested without end, or unpacking past the limit, are refused by name', async () => {
    const site = await serveSite({ '/': article('Home'), '/robots.txt': 'Sitemap: /deep?1\nSitemap: /bomb.gz' });
    site.routes['/deep'] = ({ url }) => sitemapIndex(site.url(`${url}1`));
    site.routes['/bomb.gz'] = { body: gzipSync(Buffer.alloc(51 * 2 ** 20, ' ')) };
    const { summary } = await crawlSite(site.url());
    expect(summary.warnings).toEqual([expect.stringContaining('nest more than 5'), expect.stringContaining('50 MB')]);
  });

  test('are left out by --no-sitemap, and by a depth limit unless one is named', async () => {
    const site = await serveSite({ '/': article('Home'), '/orphan': article('Orphan') });
    site.routes['/sitemap.xml'] = urlset(site.url('/orphan'));
    expect((await crawlSite(site.url(), { noSitemap: true })).exported).toEqual(['/']);
    expect((await crawlSite(site.url(), { maxDepth: 1 })).exported).toEqual(['/']);
    expect((await crawlSite(site.url(), { maxDepth: 0, sitemap: site.url('/sitemap.xml') })).exported).toHaveLength(2);
  });
});

describe('limits', () => {
  test('depth is the least, even when the short way answers last', async () => {
    const site = await serveSite({
      '/': article('Home', ['/slow', '/a']),
      '/slow': () => sleep(1500, article('Slow', ['/c'])),
      '/a': article('A', ['/b']),
      '/b': article('B', ['/c']),
      '/c': article('C', ['/d']),
      '/d': article('D', ['/e']),
    });
    const result = await crawlSite(site.url(), { maxDepth: 3 });
    expect(result.row('/c')).toMatchObject({ depth: 2, found_on: site.url('/slow') });
    expect(result.row('/d')).toMatchObject({ status: 'ok', depth: 3 });
    expect(result.row('/e')).toMatchObject({ reason: 'max-depth', depth: 4 });
    expect(site.hits('/c')).toBe(1);
  });

  test('the page cap counts pages, not misses, and timing does not choose them', async () => {
    const site = await serveSite({
      '/': article('Home', ['/a', '/b', '/404']),
      '/a': () => sleep(500, article('A', ['/a1'])),
      '/b': article('B', ['/b1', '/b2']),
      '/a1': article('A1'),
      '/b1': article('B1'),
    });
    const result = await crawlSite(site.url(), { maxPages: 4 });
    expect(result.exported).toEqual(['/', '/a', '/a1', '/b']);
    expect(result.row('/b1')?.reason).toBe('max-pages');
    expect(result.summary).toMatchObject({ cappedBy: 'option', interrupted: false });
  });

  test('--include replaces the folder, and --exclude names its glob', async () => {
    const site = await serveSite({ '*': (request) => article(request.url!, ['/docs/a', '/api/a', '/api/old/a']) });
    const result = await crawlSite(site.url('/docs/'), { include: '/api/**', exclude: '**/old/**' });
    expect(result.exported).toEqual(['/api/a', '/docs/']);
    expect(result.row('/api/old/a')).toMatchObject({ reason: 'excluded', detail: 'matches --exclude **/old/**' });
  });

  test('an endless calendar and a repeating path are named, and the rest is exported', async () => {
    const site = await serveSite({
      '/': article('Home', ['/events?month=2027-01', '/a/', '/about']),
      '/about': article('About'),
      '/events': ({ url }) => {
        const date = new Date(url!.slice(-7));
        const title = date.toLocaleString('de', { month: 'long', year: 'numeric', timeZone: 'UTC' });
        date.setUTCMonth(date.getUTCMonth() + 1);
        return article(title, [`?month=${date.toISOString().slice(0, 7)}`]);
      },
      '*': ({ url }) => (url!.startsWith('/a/') ? article('Again', ['a/']) : { status: 404 }),
    });
    const result = await crawlSite(site.url());
    const traps = result.summary.skippedFamilies.map(({ detail }) => detail).sort();
    expect(traps).toEqual([expect.stringContaining('repeating path'), expect.stringContaining('endless calendar')]);
    expect(result.exported).toContain('/about');
    expect(result.exported.length).toBeLessThan(50);
    expect((await crawlSite(site.url(), { out: result.out })).exported).toEqual(result.exported);
  });

  test('a series of dated pages that differ only in their figures is exported whole', async () => {
    const dayAfter = (day: string) => new Date(Date.parse(day) + 86_400_000).toISOString().slice(0, 10);
    const site = await serveSite({
      '/': article('Home', ['/rates/2026-01-01']),
      '*': ({ url }) => {
        const day = /^\/rates\/(.+)/.exec(url!)?.[1];
        if (!day) return { status: 404 };
        const rates = ['USD', 'GBP', 'CHF', 'CAD'].map((name, at) => `${name} ${at}.${day.slice(5).replace('-', '')}`);
        return article(`Rates ${rates.join(' ')}`, day < '2026-02-28' ? [dayAfter(day)] : []);
      },
    });
    const result = await crawlSite(site.url());
    expect(result.exported).toHaveLength(1 + 31 + 28);
  });

  test('a numbered chain is cut only where it stops leading to anything new', async () => {
    const site = await serveSite({
      '/': article('Home', ['/list?page=1', '/void/1']),
      '/list': ({ url }) => {
        const page = Number(url!.split('=')[1]);
        return article(`Page ${page}`, page < 270 ? [`/list?page=${page + 1}`, `/item/${page}`] : []);
      },
      '*': ({ url }) => {
        const [, kind, number] = url!.split('/');
        return number
          ? article(`${kind} ${number}`, kind === 'void' ? [`/void/${Number(number) + 1}`] : [])
          : { status: 404 };
      },
    });
    const result = await crawlSite(site.url());
    expect(result.row('/item/269')?.status).toBe('ok');
    expect(result.rows.filter(({ reason }) => reason === 'trap').map(({ url }) => url)).toEqual([
      site.url('/void/252'),
    ]);
  });
});

test('links to sign-in and sign-up forms are findings, not failures', async () => {
  const form = '<h1>Welcome</h1><form><input name="user"><input type="password"></form>';
  const site = await serveSite({
    '/': article('Home', ['/login', '/register']),
    '/login': redirect('/login/', 301),
    '/login/': form,
    '/register': form,
  });
  const result = await crawlSite(site.url());
  expect(result.summary).toMatchObject({ pages: 1, failed: 0 });
  expect(['/login', '/register'].map((path) => result.row(path)?.reason)).toEqual(['sign-in-page', 'sign-in-page']);
});

test('one page that answers for every folder is named as a trap, however many relative links it has', async () => {
  const site = await serveSite({
    '/': article('Home', ['/shop/', '/a/b/c/real']),
    '/a/b/c/real': article('Real'),
    '*': ({ url }) => (url!.startsWith('/shop') ? article('Shop', ['a/', 'b/', 'c/', 'd/', 'cart']) : { status: 404 }),
  });
  const result = await crawlSite(site.url());
  expect(result.exported).toContain('/a/b/c/real');
  expect(result.exported.length).toBeLessThan(60);
  expect(result.summary.skippedFamilies).toContainEqual(expect.objectContaining({ reason: 'trap' }));
  expect((await crawlSite(site.url(), { out: result.out })).exported).toEqual(result.exported);
});
