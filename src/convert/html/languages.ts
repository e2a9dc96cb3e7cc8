import type { Element } from 'domhandler';
import { findNear, parentOf, tagSet } from './markup.js';

const PREFIXED_CLASS =
  /(?:^|\s)(?:language-|lang-|mw-highlight-lang-|highlight-(?:source|text)-|brush:\s*|src src-)([^\s;]+)/;
const SPHINX_CLASS = /(?:^|\s)highlight-(\S+)/;
const SAFE_NAME = /^[a-z\d][\w+#.-]{0,29}$/;
/** How far above a listing its highlighter may name the language. */
const MAX_WRAPPERS = 3;

/** Names that highlighters set as a bare class, beside classes of every other kind. */
const KNOWN = tagSet(`
  bash c clojure console cpp csharp css dart diff dockerfile elixir erlang go graphql groovy haskell html http ini java
  javascript js json jsx julia kotlin lisp lua makefile markdown matlab mermaid nginx objectivec ocaml perl php
  powershell py pycon python python3 r ruby rust scala scheme scss sh shell sql swift tcl toml ts tsx typescript xml
  yaml yml zsh`);
const UNNAMED = tagSet('auto default none nohighlight plain plaintext undefined null unknown');
const ALIASES: ReadonlyMap<string, string> = new Map(
  Object.entries({
    python3: 'python',
    python2: 'python',
    py3: 'python',
    ipython3: 'python',
    pycon3: 'pycon',
    'html-basic': 'html',
    'c++': 'cpp',
    'c#': 'csharp',
  }),
);

function statedBy({ name, attribs }: Element): string | undefined {
  const classes = attribs.class ?? '';
  const sphinxName = SPHINX_CLASS.exec(classes)?.[1];
  const mayBeBare = name !== 'div' || /highlight|sourceCode/.test(classes);
  return (
    attribs['data-language'] ??
    attribs['data-lang'] ??
    PREFIXED_CLASS.exec(classes)?.[1] ??
    (sphinxName && (classes.includes('notranslate') || KNOWN.has(sphinxName)) ? sphinxName : undefined) ??
    (mayBeBare ? [...classes.split(/\s+/), attribs.lang ?? ''].find((word) => KNOWN.has(word)) : undefined)
  );
}

/** The language that the markup names for a listing, safe to write after a fence; empty when it names none. */
export function languageOf(listing: Element): string {
  const inside = findNear(
    listing,
    listing.name === 'table' ? 2000 : 8,
    (child) => child.name === 'code' && !!statedBy(child),
  );
  let stated = (inside && statedBy(inside)) ?? statedBy(listing);
  let wrapper = parentOf(listing);
  for (let up = 0; !stated && up < MAX_WRAPPERS && (wrapper?.name === 'div' || wrapper?.name === 'figure'); up++) {
    stated = statedBy(wrapper);
    wrapper = parentOf(wrapper);
  }
  const name = stated?.toLowerCase() ?? '';
  return SAFE_NAME.test(name) && !UNNAMED.has(name) ? (ALIASES.get(name) ?? name) : '';
}
