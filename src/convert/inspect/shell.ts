import type { Element } from 'domhandler';
import { isEmpty } from '../html/markup.js';
import { isInBoilerplate, type Outline } from './outline.js';

/** With more words than this the page has content of its own, and only a comparison can tell what is missing. */
const MAX_SHELL_WORDS = 25;
const PLACEHOLDER =
  /^\W*(loading( [\w ]{1,20}(\.{3}|…))?|please wait|chargement|cargando|wird geladen|(正在)?加载中?|読み込み中|загрузка)\W*$/imu;
const ASKS_FOR_SCRIPTS = /^[^\n]{0,40}\b(enable|turn on|requires?|without) javascript\b/im;
const MOUNT_ID = /^_*(root|app|application|content|main|next|nuxt|gatsby|svelte)$/i;

export const isLoadingMessage = (text: string): boolean => PLACEHOLDER.test(text);

/** Why the page looks like a shell that still waits for its content. */
export function shellReasonOf(outline: Outline): string | undefined {
  if (outline.words > MAX_SHELL_WORDS) return undefined;
  // "Loading" can be the name of a page that goes on to explain it.
  if (
    isLoadingMessage(
      outline.headlines.at(-1) === 'Loading' ? outline.opening.replace(/^Loading\n/, '') : outline.opening,
    )
  )
    return 'it shows only a loading message';
  if (ASKS_FOR_SCRIPTS.test(outline.opening)) return 'it asks for JavaScript';
  // Beside a page's <main>, an empty mount point is for a widget.
  const [main] = outline.all('main');
  const mounts = [
    ...outline.all('main'),
    ...outline.all('div').filter((div) => MOUNT_ID.test(div.attribs.id ?? '') && (!main || isWithin(div, main))),
  ];
  if (mounts.some(isEmpty)) return 'its content area is empty';
  const hasOnlyMenus = outline.words === 0 && outline.all('img', 'frame', 'iframe').length === 0;
  if (hasOnlyMenus && outline.all('div', 'section', 'article').some((box) => isEmpty(box) && !isInBoilerplate(box)))
    return 'its content area is empty';
  const showsSomething = outline.words > 0 || outline.headlines.length > 1 || outline.all('img', 'frame').length > 0;
  if (showsSomething) return undefined;
  const isEmptyComponent = (element: Element): boolean => element.name.includes('-') && isEmpty(element);
  return outline.all('a').length === 0 || outline.elements.some(isEmptyComponent) ? 'it has no text' : undefined;
}

function isWithin(element: Element, ancestor: Element): boolean {
  for (let at = element.parent; at; at = at.parent) if (at === ancestor) return true;
  return false;
}
