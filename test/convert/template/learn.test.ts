import { expect, test } from 'vitest';
import { convertResource } from '../../../src/convert/index.js';
import { unpackImprint } from '../../../src/convert/template/imprint.js';
import { learnTemplate } from '../../../src/convert/template/learn.js';
import { NO_TEMPLATE } from '../../../src/template.js';
import { prose } from '../../support/prose.js';

type Body = (page: number) => string;

const titleOf = (page: number) => `Thema ${prose(`title${page}`, 2)}`;
const text = (page: number, part = 'a') => `<p>${prose(part + page, 50)}</p>`;
const links = (...names: string[]) => names.map((name) => `<a href="/${name}">${name}</a>`);

async function convertPage(body: Body, page: number, template = NO_TEMPLATE) {
  const html = `<!doctype html><meta charset="utf-8"><title>${titleOf(page)} | Werkhof</title><body>${body(page)}`;
  const result = await convertResource({
    resource: { bytes: Buffer.from(html), url: `https://a.test/${page}` },
    rules: {},
    template,
  });
  if (result.kind !== 'converted') throw new Error(result.detail);
  return result.conversion;
}

/** A page that was not in the pilot. */
async function underProfile(body: Body) {
  const pilot = await Promise.all(Array.from({ length: 4 }, (_, page) => convertPage(body, page)));
  const { profile } = learnTemplate(pilot.map(({ template }) => unpackImprint(template!.imprint)));
  return (await convertPage(body, 20, profile)).markdown;
}

const CONTAINERS: Record<string, (inner: string) => string> = {
  main: (inner) => `<main>${inner}</main>`,
  div: (inner) => `<div class="a"><div class="b">${inner}</div></div>`,
  cell: (inner) => `<table><tr><td>${inner}</td></tr></table>`,
  body: (inner) => inner,
};
const POSITIONS = {
  before: (page: number, part: string) => `${part}<h1>${titleOf(page)}</h1>${text(page)}${text(page, 'b')}`,
  first: (page: number, part: string) => `<h1>${titleOf(page)}</h1>${part}${text(page)}${text(page, 'b')}`,
  amid: (page: number, part: string) => `<h1>${titleOf(page)}</h1>${text(page)}${part}${text(page, 'b')}`,
  last: (page: number, part: string) => `<h1>${titleOf(page)}</h1>${text(page)}${text(page, 'b')}${part}`,
};
type Position = keyof typeof POSITIONS;
const EVERYWHERE = Object.keys(POSITIONS) as Position[];

/** The layouts in which the part's marker is in the Markdown alone, and no longer under the profile, or the reverse. */
async function layoutsWhere(
  isWrong: (alone: boolean, profiled: boolean) => boolean,
  part: Body,
  positions: Position[],
) {
  const wrong = [];
  for (const [name, wrap] of Object.entries(CONTAINERS)) {
    for (const position of positions) {
      const body: Body = (page) => wrap(POSITIONS[position](page, part(page)));
      const [alone, profiled] = [(await convertPage(body, 20)).markdown, await underProfile(body)];
      expect(profiled).toContain(prose('b20', 50));
      if (isWrong(alone.includes('Marke'), profiled.includes('Marke'))) wrong.push(`${position} in ${name}`);
    }
  }
  return wrong;
}

test.each<[string, Body, Position[]?]>([
  ['a menu', () => `<ul class="k"><li>${links('Marke', 'Werkzeug', 'Ersatzteile', 'Kurse').join('<li>')}</ul>`],
  ['a line of links', () => `<p>${links('Marke', 'Werkzeug', 'Ersatzteile').join(' | ')}</p>`],
  [
    'a menu that opens at the page',
    (page) =>
      `<div class="k"><ul><li>${links('Marke', 'Werkzeug', 'Teile', 'Kurse', 'Hof', 'Laden').join('<li>')}<li><b>${titleOf(page)}</b></ul></div>`,
  ],
  [
    'a question with buttons',
    () =>
      '<div class="k"><p>Hat Ihnen diese Seite der Marke geholfen?</p><button>Ja</button><button>Nein</button></div>',
  ],
  [
    'a call to act',
    () =>
      '<div class="k"><p>Bestellen Sie den Brief unserer Marke, und Sie hören jede Woche von uns.</p><a class="btn" href="/brief">Jetzt bestellen</a></div>',
  ],
  [
    'a call that leads to a form',
    () =>
      '<div class="k"><p>Lesen Sie jede Woche von unserer Marke.</p><a href="/newsletter">Jetzt bestellen</a></div>',
  ],
  [
    'a line in which a few words vary',
    (page) =>
      `<div class="k">Sie lesen „${titleOf(page)}“, Seite ${page} im Handbuch der Marke. <a href="/alle">Zum Inhalt</a></div>`,
    ['before', 'last'],
  ],
  [
    'a pager',
    (page) =>
      `<div class="k"><p>Marke zurück: ${links(titleOf(page + 1))}, Weiter: ${links(titleOf(page + 2))}, Hoch: ${links('Inhalt')}</p></div>`,
    ['before', 'first', 'last'],
  ],
  [
    'an address',
    () => '<div class="k"><p>Marke GmbH, Hafenstraße 12, 20457 Hamburg</p><p>Montag bis Freitag 9–17 Uhr</p></div>',
    ['before', 'last'],
  ],
  ['a copyright', () => '<p>© 2026 Marke GmbH. Alle Rechte vorbehalten.</p>', ['last']],
])('%s goes', async (_, part, positions = EVERYWHERE) => {
  expect(await layoutsWhere((_, profiled) => profiled, part, positions)).toEqual([]);
});

test.each<[string, Body, Position[]?]>([
  ['a warning', () => '<p>Ziehen Sie bei jeder Marke den Stecker, bevor Sie das Gehäuse öffnen.</p>'],
  [
    'a warning in a box',
    () => '<div class="k"><p>Ziehen Sie bei jeder Marke den Stecker, bevor Sie das Gehäuse öffnen.</p></div>',
  ],
  [
    'a warning with a link',
    () =>
      '<div class="k"><p><b>Achtung:</b> Lesen Sie zu jeder Marke zuerst die <a href="/s">Hinweise zur Sicherheit</a>.</p></div>',
  ],
  [
    'a sentence with a link',
    () => '<p>Lesen Sie zu jeder Marke zuerst die <a href="/s">Hinweise</a>, denn sie gelten auch hier.</p>',
  ],
  ['a heading', (page) => `<h2>Marke</h2>${text(page, 'c')}`, ['first', 'amid', 'last']],
  [
    'a heading with a link to itself',
    (page) => `<div class="k"><h2>Marke</h2><a href="#m">Abschnitt</a></div>${text(page, 'c')}`,
    ['amid'],
  ],
  ['a section', () => '<section><h2>Rückgabe</h2><p>Keine Marke</p></section>', ['amid', 'last']],
  ['a line of code', () => '<div class="k"><button>Copy</button><pre>import Marke</pre></div>'],
  [
    'a table',
    () => '<table><tr><th>Marke<td><a href="/w">Werkhof</a><tr><th>Stoff<td>Stahl</table>',
    ['first', 'amid', 'last'],
  ],
  ['a list of steps', () => '<ol><li>Marke prüfen<li>Deckel öffnen<li>Filter tauschen</ol>', ['first', 'amid', 'last']],
  ['a label', () => '<p class="k">Marke auf Lager</p>', ['first', 'amid']],
  [
    "the page's own links",
    (page) =>
      `<h2>Marke</h2><ul><li>${links(titleOf(page + 1), titleOf(page + 2), titleOf(page + 3)).join('<li>')}</ul>`,
    ['amid', 'last'],
  ],
  [
    'a line of cross-references',
    (page) =>
      `<div class="k">Marke nutzt: ${links(...[0, 1, 2, 3].slice(0, 2 + (page % 3)).map((at) => titleOf(page + at))).join(', ')}</div>`,
    ['last'],
  ],
  ['a measure', (page) => `<p class="k">Höchste Last der Marke im Stand: ${page + 100} kg</p>`],
  [
    'a figure in a sentence',
    (page) => `<p class="k">Auf ebenem Boden trägt diese Marke bis zu ${page + 100} kg, ohne zu kippen.</p>`,
    ['first', 'amid', 'last'],
  ],
  ['a download', (page) => `<div class="k"><a href="/${page}.pdf">Datenblatt der Marke</a></div>`],
  [
    'a price',
    (page) => `<div class="k"><p>Preis der Marke mit Steuer: ${page + 10},00 €</p><button>Kaufen</button></div>`,
  ],
  ['a byline', (page) => `<p class="k">Geschrieben am ${page + 1}. Mai 2026 von <a href="/m">Marke</a></p>`, ['first']],
])('%s stays', async (_, part, positions = EVERYWHERE) => {
  expect(await layoutsWhere((alone, profiled) => alone && !profiled, part, positions)).toEqual([]);
});

test.each<[string, Body]>([
  ['its name', (page) => `<h1>Werkhof</h1><h2>${titleOf(page)}</h2>${text(page)}`],
  [
    'its logo',
    (page) =>
      `<h1><img src="/logo.png" alt="Werkhof" width="300" height="100"></h1><h3>${titleOf(page)}</h3>${text(page)}`,
  ],
  ['its name, over no heading', (page) => `<main><h1>Werkhof</h1>${text(page)}</main>`],
  [
    'its name, beside a second H1',
    (page) => `<div><h1>Werkhof</h1></div><div><h1>${titleOf(page)}</h1>${text(page)}</div>`,
  ],
])("the page's title is the H1 where the site puts %s", async (_, body) => {
  expect(await underProfile(body)).toBe(`# ${titleOf(20)}\n\n${prose('a20', 50)}`);
});

const row = (name: string, value: string) =>
  `<div class="r"><div class="n">${name}</div><div class="v">${value}</div></div>`;
const TERMS =
  '<div class="k"><p>Jede Marke liefern wir frei Haus und nehmen sie auch zurück.</p><a href="/v">Zum Versand</a></div>';

test.each<[string, Body]>([
  ['a warning with no full stop', () => '<div class="k">Kann Spuren von Nüssen der Marke enthalten</div>'],
  ['a warning in Japanese', () => '<div class="k">Marke の本製品は医療機器ではありません</div>'],
  ['a warning in Thai', () => '<div class="k">Marke ห้ามใช้ในเด็กอายุต่ำกว่าสามปี ควรเก็บให้พ้นมือเด็ก</div>'],
  ['terms with a link', () => TERMS.replace('frei Haus', 'in 3 Tagen')],
  [
    'a note on the version',
    () => '<div class="k">Dies beschreibt Marke 1.4, die nicht mehr gepflegt wird. <a href="/n">Zur neuen</a></div>',
  ],
  [
    'a count of stock',
    (page) => `<div class="k">Von der Marke sind noch ${page + 3} Stück bei uns im Lager sofort verfügbar</div>`,
  ],
  [
    'an endpoint',
    (page) => `<div class="k">POST /v1/Marke/accounts/${prose(`e${page}`, 1)}/items/latest <button>Copy</button></div>`,
  ],
  [
    'a label among values',
    (page) => `<div class="k">${row('Marke', 'Werkhof')}${row('Stoff', 'Stahl')}${row('Last', `${page} kg`)}</div>`,
  ],
  ['a line that names a person', (page) => `<div class="k">Übersetzt für Marke: ${links(titleOf(page + 1))}</div>`],
  ['the label of a link', (page) => `<div class="k"><p>Marke</p><p>${links(titleOf(page + 1))}</p></div>`],
  [
    'a folded section',
    () =>
      '<div class="k"><button aria-expanded="false">Pflege</button><div><p>Waschen Sie jede Marke nur von Hand.</p></div></div>',
  ],
])('%s stays in the container, even at its edge', async (_, part) => {
  for (const position of EVERYWHERE)
    expect(await underProfile((page) => `<main>${POSITIONS[position](page, part(page))}</main>`)).toContain('Marke');
});

test("a product's terms stay, and so does a table beside the container", async () => {
  expect(
    await underProfile((page) => `<main><h1>${titleOf(page)}</h1><p>${page + 9},90 €</p>${TERMS}${text(page)}</main>`),
  ).toContain('Marke');
  const table = (page: number) =>
    `<table><tr><th>Marke<td>Werkhof<tr><th>Stoff<td>Stahl<tr><th>Frist<td>2 Jahre<tr><th>Last<td>${page} kg</table>`;
  expect(
    await underProfile((page) => `<div><h1>${titleOf(page)}</h1>${text(page)}${text(page, 'b')}</div>${table(page)}`),
  ).toMatch(/Marke.*20 kg/s);
});

test("an author's list of links stays under its heading", async () => {
  const section = `<h2>Vorher</h2><ul><li>${links('Marke', 'Konto', 'Schlüssel').join('<li>')}</ul>`;
  expect(await underProfile((page) => `<main>${POSITIONS.amid(page, section)}</main>`)).toContain('Marke');
});

test('the pages or versions of one text keep their title', async () => {
  const markdown = await underProfile((page) => `<main><h1>Thema</h1>${text(page)}</main>`);
  expect(markdown).toMatch(/^# Thema\n/);
});

test('a closing sentence with a link stays, also where no other paragraph is in its place', async () => {
  const closing = '<p>Alle Ausgaben stehen in <a href="/l">einer Liste</a>, die wir jeden Monat ergänzen.</p>';
  const markdown = await underProfile(
    (page) => `<h1>${titleOf(page)}</h1><ol><li>${prose(`a${page}`, 50)}</ol>${closing}`,
  );
  expect(markdown).toContain('Alle Ausgaben');
});

test('a line that repeats the title goes only where an H1 gives it', async () => {
  const under = (h1: Body) =>
    underProfile((page) => `<div class="t">${titleOf(page)}</div><h1>${h1(page)}</h1>${text(page)}`);
  expect((await under(titleOf)).split(titleOf(20))).toHaveLength(2);
  expect(await under((page) => `1. ${prose(`part${page}`, 2)}`)).toContain(titleOf(20));
});

const ABOUT = `<p>${'Seit 1921 bauen wir in Hamburg Werkzeug für Werften, und wir stehen für jedes Stück ein. '.repeat(6)}</p>`;

test.each<[string, Body]>([
  ['a sidebar', (page) => `<main><h1>${titleOf(page)}</h1>${ABOUT}</main><div class="sidebar">${text(page)}</div>`],
  ['an aside', (page) => `<h1>${titleOf(page)}</h1><article>${ABOUT}</article><aside>${text(page)}</aside>`],
  [
    'a widget',
    (page) =>
      `<div class="content"><h1>${titleOf(page)}</h1>${ABOUT}</div><div class="widget promo">${text(page)}</div>`,
  ],
  [
    'a footer',
    (page) => `<main><h1>${titleOf(page)}</h1>${ABOUT}<div class="footer-related">${text(page)}</div></main>`,
  ],
])('the place where pages differ is content, though it looks like %s', async (_, body) => {
  expect(await underProfile(body)).toContain(prose('a20', 50));
});

const idOf = (page: number) => (0xa1b2c3d4 + page * 0x1020).toString(16);
const pair = (first: string, second: string) =>
  `<div class="k"><a href="${first}">Marke</a> <a href="${second}">Signatur</a></div>`;

test.each<[string, Body]>([
  ["a row of links to the page's own files", (page) => pair(`/laden/${page}`, `https://b.test/x-${page}.asc`)],
  ['such a row with ids', (page) => pair(`/f/x/${idOf(page)}`, `/get?id=${idOf(page + 50)}`)],
  [
    'such a row with DOIs',
    (page) => pair(`https://doi.org/10.1000/${idOf(page)}`, `https://b.test/${prose(`r${page}`, 1)}`),
  ],
  ['such a row with queries', (page) => pair(`/get.php?id=${page}`, `/sig.php?id=${page}`)],
  [
    'a figure before a link',
    (page) => `<div class="k">Marke beginnt um ${page}:30 Uhr im großen Saal, <a href="/k">Anfahrt</a></div>`,
  ],
  [
    'a figure that is a link',
    (page) => `<div class="k">Marke gibt es seit Version <a href="/v/2.${page}">2.${page}</a></div>`,
  ],
  [
    'a figure in a set phrase',
    (page) =>
      `<div class="k">Bewerbungen für die Marke nehmen wir entgegen bis zum ${page + 1}.05.2027 im Sekretariat</div>`,
  ],
])('%s stays, in the container or beside it', async (_, part) => {
  expect(await layoutsWhere((alone, profiled) => alone && !profiled, part, ['before', 'last'])).toEqual([]);
  const beside: Body = (page) => `<div class="w"><div class="c">${POSITIONS.last(page, '')}</div>${part(page)}</div>`;
  expect((await underProfile(beside)).includes('Marke')).toBe(
    (await convertPage(beside, 20)).markdown.includes('Marke'),
  );
});

const note = (words: string) => `<div class="k"><p>${words}</p><p><a href="/s">Mehr dazu</a></p></div>`;

const UNPLUG = 'Ziehen Sie bei jeder Marke vor der Arbeit den Stecker';

test.each([
  ['in a paragraph', note(`${UNPLUG}.`)],
  ['bare', `<div class="k"><p>${UNPLUG}.</p><a href="/s">Mehr dazu</a></div>`],
  ['after no full stop', `<div class="k"><div>${UNPLUG}</div><a href="/s">Mehr dazu</a></div>`],
  ['in its line', `<div class="k">${UNPLUG}. <a href="/s">Mehr dazu</a></div>`],
  ['one of two', `<div class="k"><p>${UNPLUG}.</p><a href="/s">Mehr dazu</a> <a href="/h">Handbuch</a></div>`],
])('a warning with no markup stays with its link, which is %s', async (_, warning) => {
  for (const position of EVERYWHERE)
    expect(await underProfile((page) => `<main>${POSITIONS[position](page, warning)}</main>`)).toMatch(
      /Stecker.*dazu/s,
    );
  expect(
    await layoutsWhere(
      (alone, profiled) => alone && !profiled,
      () => warning,
      ['first'],
    ),
  ).toEqual([]);
});

const HEADER = `<div class="h">${links('Werkzeug', 'Teile', 'Kurse').join(' ')}</div>`;
const FOOTER = '<div class="z"><p>Werkhof GmbH, Hafenstraße 12, 20457 Hamburg</p><p>© 2026</p></div>';
const said = (words: string) => `<div class="k"><p>${words}</p></div>`;

test.each<[string, (container: string) => string, boolean]>([
  ['between it and the footer stays', (inner) => `${HEADER}${inner}${said(`${UNPLUG}.`)}${FOOTER}`, true],
  [
    'in Japanese stays',
    (inner) =>
      `${HEADER}<div class="w">${inner}${said('Marke は3歳未満のお子様には与えないでください。')}</div>${FOOTER}`,
    true,
  ],
  ['above it in one wrapper stays', (inner) => `${HEADER}<div class="w">${said(`${UNPLUG}.`)}${inner}</div>`, true],
  ['in the header goes', (inner) => `${HEADER}${said(`${UNPLUG}.`)}${inner}${FOOTER}`, false],
  ['that is the footer goes', (inner) => `${HEADER}${inner}${said(`${UNPLUG}.`)}`, false],
  ['within the footer goes', (inner) => `${inner}<div class="y">${said(`${UNPLUG}.`)}${FOOTER}</div>`, false],
  [
    'with an address goes',
    (inner) => `${inner}${said('Sie finden jede Marke in der Hafenstraße 12 in 20457 Hamburg.')}${FOOTER}`,
    false,
  ],
])('a sentence beside the container %s', async (_, around, stays) => {
  const body: Body = (page) => around(`<div class="c">${POSITIONS.last(page, '')}</div>`);
  expect((await convertPage(body, 20)).markdown).toContain('Marke');
  expect((await underProfile(body)).includes('Marke')).toBe(stays);
});

test('the same words and link go where they stand outside the container', async () => {
  const footer = `<div class="k"><p>${UNPLUG}.</p><a href="/s">Mehr dazu</a></div>`;
  expect(await underProfile((page) => `<div>${POSITIONS.last(page, '')}</div>${footer}`)).not.toContain('Marke');
});

test.each<[string, Body, boolean]>([
  [
    "the page's file goes",
    (page) => `hof/${page}.txt · Zuletzt geändert: 2026/03/1${page % 9} 09:00 von ${prose(`n${page}`, 2)}`,
    false,
  ],
  ['an event stays', (page) => `${prose(`n${page}`, 2)} · Zuletzt geprobt: 2026/03/1${page % 9} 09:00 im Saal`, true],
])('a closing time stamp of %s', async (_, line, stays) => {
  const body: Body = (page) => `<main><div>${POSITIONS.last(page, '')}</div><div class="k">${line(page)}</div></main>`;
  expect((await convertPage(body, 20)).markdown).toContain('Zuletzt');
  expect((await underProfile(body)).includes('Zuletzt')).toBe(stays);
});

test.each<[string, Body]>([
  ['a pager with set words', (page) => pair(`/${page - 1}`, `/${page + 1}`)],
  [
    'a pager that counts',
    (page) => `<div class="k">Sie sind auf Seite ${page} von 40 der Marke, <a href="/${page + 1}">weiter</a></div>`,
  ],
  ["a row of the page's tools", (page) => pair(`/edit/${page}`, `https://b.test/?u=https://a.test/${page}`)],
  ["a row of the site's own ids", () => pair(`https://b.test/channel/${idOf(1)}`, `/f/x/${idOf(2)}`)],
  ['a pager with ids', (page) => pair(`/${idOf(page - 1)}`, `/${idOf(page + 1)}`)],
  ['a row of languages', (page) => pair(`/fr/${page}`, `/pt-br/${page}`)],
  ['a question with a link', () => note('Haben Sie zu dieser Marke einen Fehler gefunden?')],
])('%s still goes', async (_, part) => {
  expect(await layoutsWhere((_, profiled) => profiled, part, ['last'])).toEqual([]);
});

test('a warning stays where it shares a wrapper with a widget', async () => {
  const widget = '<div class="f"><p>Hat Ihnen diese Seite geholfen?</p><button>Ja</button><button>Nein</button></div>';
  const part = `<div class="w">${note('Ziehen Sie vor jeder Arbeit den Stecker.')}${widget}</div>`;
  const markdown = await underProfile((page) => `<main>${POSITIONS.last(page, part)}</main>`);
  expect([markdown.includes('Stecker'), markdown.includes('geholfen')]).toEqual([true, false]);
});

test('"Read more" goes from the entries of a listing, unless it leads elsewhere', async () => {
  const entry = (at: number, more: string) =>
    `<div><h2><a href="/e${at}">${titleOf(at)}</a></h2>${text(at)}<p><a href="/${more}${at}">Weiterlesen</a></p></div>`;
  const listing = async (more: string) =>
    (
      await convertPage(
        () => `<main><h1>Neues</h1>${[1, 2, 3].map((at) => entry(at, more)).join('')}<pre>ls</pre></main>`,
        1,
      )
    ).markdown;
  expect(await listing('e')).toMatch(/^(?!.*Weiterlesen).*\/e3\)/s);
  expect(await listing('teil')).toContain('Weiterlesen');
});

test.each([
  ['differ', ['Ausverkauft', 'Ausverkauft', 'Auf Lager']],
  ['few entries have', ['Ausverkauft', '', 'Ausverkauft', '', '']],
])("a listing's linked labels stay that %s", async (_, labels) => {
  const entries = labels.map(
    (label, at) =>
      `<div><h2><a href="/e${at}">${titleOf(at)}</a></h2>${text(at)}${label && `<p><a href="/e${at}">${label}</a></p>`}</div>`,
  );
  const { markdown } = await convertPage(() => `<main><h1>Tee</h1>${entries.join('')}<pre>ls</pre></main>`, 1);
  expect(markdown.match(/Ausverkauft/g)).toHaveLength(2);
});

test("a page's own link stays in the place where the others have the site's", async () => {
  const under = (link: Body) =>
    underProfile(
      (page) => `<main>${POSITIONS.last(page, `<div class="k"><a href="/s">${link(page)}</a></div>`)}</main>`,
    );
  expect(await under(() => 'Versand und Zahlung')).not.toContain('Versand');
  expect(await under((page) => (page === 20 ? 'Rückruf dieser Ware' : 'Versand und Zahlung'))).toContain('Rückruf');
});
