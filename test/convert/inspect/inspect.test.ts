import { expect, test } from 'vitest';
import { parseIndexed } from '../../../src/convert/html/parse.js';
import { inspect as inspectPage } from '../../../src/convert/inspect/index.js';

const inspect = (html: string, path = '/docs/page') => inspectPage(parseIndexed(html, `https://example.com${path}`));
const PROSE = `<p>${'A sentence that explains the matter at some length. '.repeat(20)}</p>`;

test.each([
  '<div id="root"></div>',
  '<nav><a href="/a">Docs</a></nav><main>Loading…</main><footer>© Example</footer>',
  '<h1>Shop</h1><p>Please enable JavaScript to see our prices.</p>',
  '<noscript>This app needs JavaScript.</noscript><my-app></my-app>',
  '<header><h1>Shop</h1></header><nav><a href="/a">Docs</a></nav><div id="view"><div class="spinner"></div></div>',
  '<h1>Shop</h1><div id="content"></div>',
])('%s is a shell', (html) => {
  expect(inspect(html).signals.shell).toBeDefined();
});

test.each([
  '<h1>Hello</h1>',
  '<h1>Loading data</h1><p>Call load.</p>',
  '<img src="map.png">',
  '<h1>Loading</h1><p>How to load the van.</p>',
  '<main><h1>Hours</h1><p>Nine to five.</p></main><div id="root"></div>',
  '<nav><a href="/a">Docs</a><div></div></nav>',
  `<div id="app"></div>${PROSE}`,
])('%s is no shell', (html) => {
  expect(inspect(html).signals.shell).toBeUndefined();
});

test.each([
  ['<h1>Welcome</h1><form><input name="user"><input type="password"></form>', 'login-wall'],
  ['<h1>Members</h1><p>Please sign in to continue.</p>', 'login-wall'],
  ['<title>Just a moment...</title>', 'bot-challenge'],
  ['<h1>example.com</h1><p>Verify you are human by completing the action below.</p>', 'bot-challenge'],
  ['<nav>Home</nav><h1>404 - Not found</h1>', 'not-found-view'],
  ['<title>Page not found | Example</title><p>Try the search.</p>', 'not-found-view'],
  [`<title>Log in | Example</title>${PROSE}<form><input type="password"></form>`, 'login-wall'],
  ['<h1>Sign in to Example</h1><form><input type="email"><button>Next</button></form>', 'login-wall'],
  ['<h1>Please log in</h1>', 'login-wall'],
  ['<h1>Access denied</h1><p>Your request was blocked.</p>', 'bot-challenge'],
  ['<p>Please complete the CAPTCHA to go on.</p>', 'bot-challenge'],
  ['<h1>One more step</h1><p>Tighten the last screw.</p>', undefined],
  ['<header><button>Menu</button></header><h1>Login</h1><p>How accounts work.</p>', undefined],
  ['<h1>News</h1><p>We open on Monday.</p><div class="sidebar"><input type="password"></div>', undefined],
  ['<h1>News</h1><p>We open on Monday.</p><form hidden><input type="password"></form>', undefined],
  ['<h1>Password field</h1><p>It hides what is typed.</p><input type="password">', undefined],
  ['<h1>Sessions</h1><p>When your session has expired, the client asks for a new token.</p>', undefined],
  [`<h1>404 Not Found</h1>${PROSE}`, undefined],
  [`<h1>How to sign in</h1>${PROSE}<input type="password">`, undefined],
  ['<header><input type="password"></header><h1>News</h1><p>We open on Monday.</p>', undefined],
  ['<title>Page 404</title><h1>Page 404</h1><p>One of many.</p>', undefined],
  ['<title>404</title><h1>404</h1><p>Room 404 sleeps two.</p>', undefined],
])('%s is %s', (html, wall) => {
  expect(inspect(html).signals.wall).toBe(wall);
});

test('pages of one template have the same scripts, whatever data and build they carry', () => {
  const page = (build: string, data: string) =>
    inspect(
      `<script src="/app.${build}.js?v=${build}"></script><script>start("${data}")</script><script type="application/ld+json">{}</script>`,
    ).signals.scripts;
  expect(page('a1b2c3d4', 'one(')).toEqual(page('9f8e7d6c', 'two('));
  expect(page('a1b2c3d4', '')).toHaveLength(2);
  expect(inspect('<script>fetch("/x")</script>').signals.scripts).not.toEqual(
    inspect('<script>track("/x")</script>').signals.scripts,
  );
});

test('a refresh is a redirect only on a page with nothing to say', () => {
  const refresh = '<meta http-equiv="refresh" content="5;url=next">';
  expect(inspect(refresh).signals.refreshTo).toBe('https://example.com/docs/next');
  expect(inspect(refresh + PROSE)).toMatchObject({
    signals: { refreshTo: undefined },
    links: ['https://example.com/docs/next'],
  });
});

test("a session's timeout is no redirect", () => {
  expect(
    inspect('<meta http-equiv="refresh" content="1800;url=/bye"><h1>Hours</h1>').signals.refreshTo,
  ).toBeUndefined();
});
