import { hash } from 'node:crypto';
import { textOf } from '../html/walk.js';
import type { Outline } from './outline.js';

const RUNNABLE_TYPE = /^\s*(|module|(text|application)\/(x-)?(java|ecma)script.*)\s*$/i;
const STRING_LITERAL = /"(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)*'?/g;
const CALL = /(?<![\w$])[A-Za-z_$][\w$]*(?=\()/g;
const BUILD_HASH = /\b(?=[a-z_]*\d)\w{6,}\b/gi;
const INLINE_CHARACTERS_READ = 4000;

export function scriptNamesOf(outline: Outline, baseUrl: string | undefined): string[] {
  const scripts = outline.all('script').filter(({ attribs }) => RUNNABLE_TYPE.test(attribs.type ?? ''));
  const route = scripts[0] && URL.parse(baseUrl ?? '')?.pathname.replace(/(\/index)?\.html?$|\/$/, '');
  const names = scripts.map((script) =>
    script.attribs.src ? externalName(script.attribs.src, baseUrl, route) : inlineName(textOf(script)),
  );
  for (const { attribs } of outline.all('body')) if (attribs.onload) names.push(inlineName(attribs.onload));
  return [...new Set(names)].sort();
}

// The query and any build hash change with each release, while the template stays the same.
function externalName(source: string, baseUrl: string | undefined, route: string | undefined): string {
  const path = (URL.parse(source, baseUrl)?.pathname ?? source).slice(0, 200);
  // A bundler gives each route a built file of its own, which is named after the route.
  const isRouteBundle =
    route && path.indexOf(route) > 0 && path.search(BUILD_HASH) > path.indexOf(route) + route.length;
  return (isRouteBundle ? path.replace(route, '/*') : path).replace(BUILD_HASH, '*');
}

// An inline script is known by what it calls, since the data in it differs from page to page.
function inlineName(code: string): string {
  const calls = code.slice(0, INLINE_CHARACTERS_READ).replace(STRING_LITERAL, '').match(CALL) ?? [];
  return `inline:${hash('sha1', [...new Set(calls)].sort().join()).slice(0, 8)}`;
}
