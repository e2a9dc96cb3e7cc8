import { describe, expect, it } from 'vitest';
import { converted } from '../support.js';

const url = 'https://example.org/t/7';
const page = (title: string, body: string, head = '', lang = 'en') =>
  `<!doctype html><html lang="${lang}"><title>${title}</title>${head}
  <nav><a href="/">Home</a> <a href="/all">All</a></nav><h1>${title}</h1>${body}<footer>© Example</footer>`;
const linkedData = (item: object) => `<script type="application/ld+json">${JSON.stringify(item)}</script>`;
const threadOf = (title: string, ...posts: string[]) => `# ${title}\n\n${posts.join('\n\n***\n\n')}`;

async function expectThread(html: string, markdown: string, address = url) {
  const conversion = await converted(html, { url: address });
  expect(conversion.markdown.trim()).toBe(markdown);
  expect(conversion.kind).toBe('thread');
  return conversion;
}

const post = (id: number, name: string, date: string, text: string) => `
  <div class="k1" id="p${id}">
    <div class="k2"><img class="avatar" src="/a${id}.png"><a href="/members/${name}">${name}</a>
      <dl><dt>Dabei seit:</dt><dd>3. Mai 2011</dd><dt>Beiträge:</dt><dd>${id}04</dd></dl></div>
    <div class="k3"><a href="#p${id}">${date}</a></div>
    <div class="k4">${text}</div>
    <div class="signature">Wer andern eine Grube gräbt, hat ein Grubengrabgerät.</div>
    <div class="k5"><a href="/t/7?do=quote">Zitieren</a></div>
  </div>`;
const GERMAN =
  post(1, 'Jutta', '12. Januar 2024, 09:15', 'Meine Tomaten bekommen braune Flecken. Was kann ich dagegen tun?') +
  post(
    2,
    'Olaf',
    '12. Januar 2024, 10:02',
    '<div class="quote">Was kann ich tun?</div>Gieße nur von unten, nie über die Blätter.',
  ) +
  post(3, 'Jutta', '13. Januar 2024, 08:00', 'Danke!');

describe('a thread', () => {
  it('keeps every post under its author and date, and nothing of the cards', async () => {
    const { quality } = await expectThread(
      page('Braune Flecken', GERMAN, '', 'de'),
      threadOf(
        'Braune Flecken',
        '**Jutta** · [12. Januar 2024, 09:15](#p1)\n\nMeine Tomaten bekommen braune Flecken. Was kann ich dagegen tun?',
        '**Olaf** · [12. Januar 2024, 10:02](#p2)\n\n> Was kann ich tun?\n\nGieße nur von unten, nie über die Blätter.',
        '**Jutta** · [13. Januar 2024, 08:00](#p3)\n\nDanke!',
      ),
    );
    expect(quality.grade).toBe('A');
  });

  it('is found in the rows of a table that has no names at all', async () => {
    const rows = (name: string, date: string, text: string) =>
      `<tr><td><b>${name}</b></td><td>${date}</td></tr><tr><td colspan=2><div>${text}</div></td></tr>`;
    const table =
      rows('Иван', '01.02.2023 10:00', 'Подскажите, как настроить карбюратор зимой?') +
      rows('Мария', '01.02.2023 11:30', 'Сначала проверьте уровень топлива в камере.') +
      rows('Иван', '02.02.2023 09:05', 'Помогло.');
    await expectThread(
      page('Карбюратор', `<table>${table}</table>`, '', 'ru'),
      threadOf(
        'Карбюратор',
        '**Иван** · 01.02.2023 10:00\n\nПодскажите, как настроить карбюратор зимой?',
        '**Мария** · 01.02.2023 11:30\n\nСначала проверьте уровень топлива в камере.',
        '**Иван** · 02.02.2023 09:05\n\nПомогло.',
      ),
    );
  });

  it('says whom a nested reply answers', async () => {
    const reply = (name: string, date: string, text: string, replies = '') =>
      `<div class="r"><div class="h"><a href="/u/${name}">${name}</a> <span>${date}</span></div><div class="b">${text}</div>${replies}</div>`;
    const posts =
      reply(
        'さくら',
        '3 日前',
        '京都でおすすめの宿はありますか。',
        reply('たろう', '2 日前', '駅の近くの旅館が便利ですよ。'),
      ) + reply('けん', '1 日前', '私も知りたいです。');
    await expectThread(
      page('京都の宿', `<div>${posts}</div>`, '', 'ja'),
      threadOf(
        '京都の宿',
        '**さくら** · 3 日前\n\n京都でおすすめの宿はありますか。',
        '**たろう** · 2 日前 · ↳ さくら\n\n駅の近くの旅館が便利ですよ。',
        '**けん** · 1 日前\n\n私も知りたいです。',
      ),
    );
  });

  it('begins with a question of another make than its answers', async () => {
    const question = '¿Cuánto tiempo hay que dejar los garbanzos en remojo antes de cocerlos en una olla normal?';
    const answer = (name: string, day: number, text: string) =>
      `<li><div class="x">${text}</div><small><a href="/users/${name}">${name}</a> <time datetime="2024-03-0${day}">hace poco</time></small></li>`;
    const body = `<section><div class="q"><p>${question}</p></div><span><a href="/users/ana">ana</a> 1 de marzo de 2024</span></section>
      <ul>${answer('luis', 2, 'Doce horas bastan, con agua templada y sal.')}${answer('eva', 3, 'Yo los dejo toda la noche.')}</ul>`;
    await expectThread(
      page('Garbanzos', body, '', 'es'),
      threadOf(
        'Garbanzos',
        `**ana** · 1 de marzo de 2024\n\n${question}`,
        '**luis** · 2024-03-02\n\nDoce horas bastan, con agua templada y sal.',
        '**eva** · 2024-03-03\n\nYo los dejo toda la noche.',
      ),
    );
  });

  const talk = [
    'Ma chaudière siffle depuis hier soir. Que dois-je vérifier ?',
    'Regardez la pression du circuit avant tout.',
    'Merci, tout va bien.',
  ];
  const names = ['Luc', 'marie_75', 'Luc'];
  const talkOf = (write: (name: string, text: string, at: number) => string) =>
    talk.map((text, at) => write(names[at]!, text, at)).join('');
  const expectTalk = (html: string, dates: string[]) =>
    expectThread(html, threadOf('Bruit', ...talk.map((text, at) => `**${names[at]}** · ${dates[at]}\n\n${text}`)));

  it.each([
    ['fa', ['۱۴۰۲/۰۵/۱۱، ۱۰:۳۱', '۱۴۰۲/۰۵/۱۲، ۱۰:۳۲', '۱۴۰۲/۰۵/۱۳، ۱۰:۳۳']],
    ['th', ['10 มกราคม 2563', '11 มกราคม 2563', '12 มกราคม 2563']],
    ['ar', ['منذ ٣ أيام', 'منذ ٥ ساعات', 'منذ ساعة']],
    ['fr', ['12 janv.', 'il y a 3 semaines', 'hier']],
    ['ja', ['2020/01/01(水) 12:00', '2020/01/02(木) 12:01', '2020/01/03(金) 12:02']],
  ])('may be dated as in %s', async (lang, dates) => {
    const posts = talkOf(
      (name, text, at) =>
        `<div class="x"><a href="/p/${name}">${name}</a><div class="d">${dates[at]}</div><div class="t">${text}</div></div>`,
    );
    await expectTalk(page('Bruit', posts, '', lang), dates);
  });

  it('finds a name in the words before the date', async () => {
    const dates = ['10/01/2020 10:10', '11/01/2020 10:11', '12/01/2020 10:12'];
    const posts = talkOf(
      (name, text, at) =>
        `<div class="m"><div class="e">Posté par ${name} le ${dates[at]}</div><div class="t">${text}</div></div>`,
    );
    await expectTalk(page('Bruit', posts), dates);
  });

  it('takes no rank or status for a name, and no date of joining for that of the post', async () => {
    const posts = talkOf(
      (
        name,
        text,
        at,
      ) => `<div class="m"><div class="c"><a href="/members/${name}"><span class="sr-only">Hors ligne</span></a>
        <h4><a href="/members/${name}">${name}</a></h4><h5>${at === 1 ? 'Experte' : 'Nouveau'}</h5><div class="j">${name.length} mars 2009</div></div>
        <div class="t">${text}</div><div class="d">2 mai 2020</div></div>`,
    );
    await expectTalk(page('Bruit', posts), ['2 mai 2020', '2 mai 2020', '2 mai 2020']);
  });

  it("is named for its subject, without the forum's name", async () => {
    const html = `<title>Flecken - Garten - Das große Gartenforum</title><table><tr><td><b>Flecken</b></td></tr></table>${GERMAN}`;
    const { markdown, metadata } = await converted(html, { url });
    expect([metadata.title, markdown.split('\n')[0]]).toEqual(['Flecken', '# Flecken']);
  });

  it('is not made of the rows of a log', async () => {
    const rows = talkOf(
      (name, text, at) =>
        `<tr><td>${at}</td><td><a href="/c/${name}">${name}</a></td><td>${text}</td><td>2020-01-0${at + 1} 10:00</td></tr>`,
    );
    expect((await converted(page('Log', `<table>${rows}</table>`), { url })).kind).not.toBe('thread');
  });

  it('may have one post', async () => {
    const text = 'Meine Tomaten bekommen braune Flecken. Was kann ich dagegen tun?';
    await expectThread(
      page(
        'Flecken',
        post(1, 'Jutta', '12. Januar 2024, 09:15', text),
        linkedData({ '@type': 'DiscussionForumPosting' }),
        'de',
      ),
      threadOf('Flecken', `**Jutta** · [12. Januar 2024, 09:15](#p1)\n\n${text}`),
    );
  });

  it('may be a mail in an archive', async () => {
    const body = `<b>Ada Lund</b> <a href="mailto:list@example.org">ada at example.org</a><br><i>Tue Mar 5 10:11:12 UTC 2024</i>
      <ul><li>Next message: <a href="002.html">Re: Build</a></ul><hr><pre>&gt; Does it build?\n\nIt does, once the old headers are removed from the tree.</pre><hr>`;
    const { markdown, kind } = await converted(page('Build', body), {
      url: 'https://example.org/pipermail/dev/001.html',
    });
    expect(kind).toBe('thread');
    expect(markdown).toMatch(
      /^# Build\n\n\*\*(Ada Lund|ada at example.org)\*\* · .*Mar 5 10:11:12 UTC 2024\n\n```\n> Does it build\?/,
    );
    expect(markdown).not.toContain('Next message');
  });

  it('keeps the link to the answered post before the permalink, as the page has them', async () => {
    const entry = (n: number, name: string, reply: string) =>
      `<div class="e"><h3>(${n}) By <a href="/timeline?u=${name}">${name}</a> on 2023-05-29 0${n}:00:00 ${reply} <a href="/post/${n}ab">[link]</a></h3><div class="b"><p>The ferry left at ${n}, as it does on most days.</p></div></div>`;
    const html = page('Ferry', entry(1, 'ada', '') + entry(2, 'bob', 'in reply to <a href="/post/1a">1</a>'));
    const { markdown } = await converted(html, { url: 'https://example.org/post/2ab' });
    expect(markdown).toContain('**ada** · [2023-05-29 01:00:00](https://example.org/post/1ab)\n');
    expect(markdown).toContain(
      '**bob** · 2023-05-29 02:00:00 · ↳ [1](https://example.org/post/1a) · [#](https://example.org/post/2ab)\n',
    );
  });

  it('is no A when it has fewer posts than it announces', async () => {
    const grade = async (commentCount: number) =>
      (
        await converted(page('Flecken', GERMAN, linkedData({ '@type': 'DiscussionForumPosting', commentCount })), {
          url,
        })
      ).quality;
    expect((await grade(2)).grade).toBe('A');
    expect(await grade(9)).toMatchObject({ grade: 'B', reasons: [expect.stringContaining('announces 9')] });
  });

  it("obeys the user's removals", async () => {
    const { markdown } = await converted(page('Flecken', GERMAN), { url, rules: { remove: ['.quote'] } });
    expect(markdown).toContain('Gieße nur von unten');
    expect(markdown).not.toContain('> ');
  });

  it.each([
    [
      'release notes',
      (n: number) =>
        `<section><h2>Version 1.${n}</h2><p class="m"><a href="/users/dev${n}">dev${n}</a> <time>2024-01-0${n}</time></p><div class="t">This release mends the parser and makes the cache smaller.</div></section>`,
    ],
    [
      'teasers',
      (n: number) =>
        `<article><h2><a href="/p/${n}">Walk number ${n} by the sea</a></h2><p class="m"><a class="author" href="/author/w${n}">Writer ${n}</a> <time>2024-01-0${n}</time></p><div class="t">We set out early, and the tide was still far away.</div></article>`,
    ],
  ])('is not made of %s', async (_, item) => {
    expect((await converted(page('News', [1, 2, 3, 4].map(item).join('')), { url })).kind).not.toBe('thread');
  });
});

describe("readers' comments", () => {
  const paragraph =
    '<p>Le phare fut construit en pierre de taille, sur un rocher que la mer recouvre deux fois par jour, et il guide encore les pêcheurs.</p>';
  const comment = (name: string, day: number, text: string, replies = '') =>
    `<li class="comment"><article><footer><b class="fn">${name}</b> <time datetime="2024-05-0${day}">${day} mai 2024</time></footer><div class="comment-content"><p>${text}</p></div></article>${replies && `<ol>${replies}</ol>`}</li>`;
  const article = (comments: string) =>
    page(
      'Le phare',
      `<article>${paragraph.repeat(3)}</article><div id="comments"><h2>Vos avis</h2><ol>${comments}</ol></div>`,
      '',
      'fr',
    );
  const three = article(
    comment('Zoé', 1, 'Mon grand-père y fut gardien pendant vingt ans.', comment('Luc', 2, 'Le mien aussi !')) +
      comment('Inès', 3, 'Merci.'),
  );

  it('are counted and left out', async () => {
    const { markdown, comments, kind, quality } = await converted(three, { url });
    expect({ comments, grade: quality.grade }).toEqual({ comments: 3, grade: 'A' });
    expect(kind).not.toBe('thread');
    expect(markdown).toContain('pierre de taille');
    expect(markdown).not.toMatch(/gardien|Zoé|Vos avis/);
  });

  it('follow the article when asked for', async () => {
    const { markdown } = await converted(three, { url, rules: { comments: true } });
    expect(markdown.trim().split('pêcheurs.\n\n').at(-1)).toBe(
      `#${threadOf('Vos avis', '**Zoé** · 1 mai 2024\n\nMon grand-père y fut gardien pendant vingt ans.', '**Luc** · 2 mai 2024 · ↳ Zoé\n\nLe mien aussi !', '**Inès** · 3 mai 2024\n\nMerci.')}`,
    );
  });

  const zoe = ['Zoé', 'Luc', 'Inès', 'Paul'];
  const textBy = (name: string) => `Le grand-père de ${name} y fut gardien.`;
  it.each([
    [
      'between a row for the name and one for the date',
      (name: string, date: string) =>
        `<dt class="comment-author"><a href="/profile/${name}">${name}</a></dt><dd class="comment-body"><p>${textBy(name)}</p></dd><dd class="comment-footer">${date}</dd>`,
    ],
    [
      'straight after its header',
      (name: string, date: string, at: number) =>
        `<li class="comment ${at % 2 ? 'odd' : 'even'}"><div class="comment-author"><cite class="fn">${name}</cite> dit :</div><div class="comment-meta">${date}</div><p>${textBy(name)}</p></li>`,
    ],
  ])('keep their own authors where the text stands %s', async (_, write) => {
    const dateOf = (at: number) => `${at + 1} mai 2024 à 10:00`;
    const html = article(zoe.map((name, at) => write(name, dateOf(at), at)).join(''));
    const { markdown } = await converted(html, { url, rules: { comments: true } });
    expect(markdown).toContain(
      threadOf('Vos avis', ...zoe.map((name, at) => `**${name}** · ${dateOf(at)}\n\n${textBy(name)}`)),
    );
  });

  it('may be one', async () => {
    const { markdown, comments } = await converted(article(comment('Zoé', 1, 'Très beau récit.')), {
      url,
      rules: { comments: true },
    });
    expect(comments).toBe(1);
    expect(markdown).toContain('**Zoé** · 1 mai 2024\n\nTrès beau récit.');
  });
});
