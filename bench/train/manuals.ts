import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { CACHE, pagesIn, type Page } from '../quality/corpus.js';

/** Debian 12 package, folder under /usr/share, generator, content, and navigation inside the content. */
const MANUALS = [
  ['apache2-doc', 'doc/apache2-doc/manual', 'Apache', '#page-content', '#quickview, .toplang, .top'],
  ['cppreference-doc-en-html', 'cppreference/doc/html/en', 'MediaWiki', 'h1, #mw-content-text', '.t-navbar'],
  ['debian-faq-ko', 'doc/debian/FAQ/ko', 'DocBook', 'body > div:not(.navheader, .navfooter)', 'div.toc'],
  ['exim4-doc-html', 'doc/exim4-doc-html/spec_html', 'Exim', '#chapter', '#toc'],
  ['git-doc', 'doc/git-doc', 'AsciiDoc', '#header, #content', '#toc'],
  ['libcommons-io-java-doc', 'doc/libcommons-io-java/api', 'Javadoc', 'main', 'nav'],
  ['libeigen3-doc', 'doc/libeigen3-dev/html', 'Doxygen', '.headertitle, div.contents', 'div.toc'],
  ['libghc-aeson-doc', 'doc/libghc-aeson-doc/html', 'Haddock', '#content', '#table-of-contents, #synopsis'],
  ['libglib2.0-doc', 'gtk-doc/html', 'DocBook', 'body > div:not(.footer)', 'div.toc'],
  ['libgtk-4-doc', 'doc/libgtk-4-doc/gtk4', 'gi-docgen', '#main', 'nav'],
  ['nodejs-doc', 'doc/nodejs/api', 'Node.js', '#apicontent', 'a.mark'],
  ['postfix-doc', 'doc/postfix/html', 'Postfix', 'body', 'nav'],
  ['python-attr-doc', 'doc/python-attr-doc/html', 'Sphinx', '[role=main]', 'a.headerlink'],
  ['python-django-doc', 'doc/python-django-doc/html', 'Sphinx', '#yui-main', 'a.headerlink'],
  ['python-typer-doc', 'doc/python-typer-doc/html', 'MkDocs', 'article, [role=main]', 'a.headerlink'],
  ['rust-doc', 'doc/rust-doc/html/book', 'mdBook', 'main', 'nav'],
  ['rust-doc', 'doc/rust-doc/html/std', 'rustdoc', '#main-content', '.out-of-band, .srclink'],
  ['zsh-doc', 'doc/zsh-common/html', 'Texinfo', 'body', 'div.header, table.header'],
] as const;

/** Smaller files are redirects. */
export const MIN_PAGE_LENGTH = 1500;

function unpack(name: string): string {
  const folder = join(CACHE, 'manuals', name);
  if (existsSync(folder)) return folder;
  const scratch = `${folder}.part`;
  mkdirSync(scratch, { recursive: true });
  execFileSync('apt-get', ['download', name], { cwd: scratch });
  execFileSync('dpkg-deb', ['--extract', readdirSync(scratch)[0]!, 'files'], { cwd: scratch });
  renameSync(join(scratch, 'files'), folder);
  rmSync(scratch, { recursive: true });
  return folder;
}

/** The pages of each manual, downloaded from Debian on first use. They teach the model other generators' markup. */
export function manuals(): Page[][] {
  return MANUALS.map(([name, path, generator, content, navigation]) =>
    pagesIn(join(unpack(name), 'usr/share', path), { name: generator, generator, content, navigation: [navigation] }),
  );
}
