// Finds the signs that a page is still waiting for content: a notice, a spinner or an empty main area.
import { closest, findAll, isShown, parentOf, textNodesOf, textOf } from './tree.js';

const LONGEST_NOTICE = 60;
const WAITING =
  'loading|fetching|please wait|one moment|chargement|cargando|carregando|caricamento|wird geladen|lädt|laden|загрузка|加载中|正在加载|載入中|読み込み中|로딩';
const NOTICE = new RegExp(`^(${WAITING}).*(…|\\.\\.\\.)$`, 'i');
const BARE_NOTICE = new RegExp(`^(${WAITING})\\W*$`, 'i');
const SPINNER_NAME = /(^|[\s_-])(spinner|skeleton|shimmer|loader|loading)($|\s|[_-](indicator|spinner|border|row))/i;
/** Without their first letters, which may be capitals: a match that ignores case is several times slower. */
const MAYBE_SPINNER = '[class*=pinner], [class*=keleton], [class*=himmer], [class*=oad]';
const BUSY = '[aria-busy=true], [role=progressbar]:not([aria-valuenow]), progress:not([value])';
const QUOTING = 'pre, code, a, button, h1, h2, h3, h4, h5, h6, th, dt, nav, aside, footer';
const dismissed = new WeakSet<Node>();

export const saysWait = (text: string): boolean =>
  text.length <= LONGEST_NOTICE && (NOTICE.test(text) || BARE_NOTICE.test(text));

function isNotice(node: Text): boolean {
  if (node.length > LONGEST_NOTICE * 4) return false;
  const text = node.data.trim();
  if (!saysWait(text)) return false;
  const parent = parentOf(node);
  return parent !== null && !parent.closest(QUOTING) && textOf(parent) === text;
}

function isSpinner(element: Element): boolean {
  return SPINNER_NAME.test(element.className) && !element.matches('img') && !textOf(element);
}

function isEmptyArea(area: Element, texts: readonly Text[]): boolean {
  const hasText = texts.some((node) => closest(parentOf(node), (at) => at === area) && isShown(node));
  return !hasText && findAll('img, iframe, frame, canvas, video', area).length === 0;
}

function find(root: Element | Document = document): Node[] {
  const texts = textNodesOf(root);
  const signs = [
    ...texts.filter(isNotice),
    ...findAll(BUSY, root),
    ...findAll(MAYBE_SPINNER, root).filter(isSpinner),
    ...findAll('body, main, [role=main]', root).filter((area) => isEmptyArea(area, texts)),
  ];
  return signs.filter((sign) => !dismissed.has(sign) && isShown(sign));
}

export const showsPlaceholder = (root?: Element): boolean => find(root).length > 0;

/** Whether a panel holds any text but a notice. */
export function hasContent(panel: Element | undefined): boolean {
  const text = panel ? textOf(panel) : '';
  return text !== '' && !saysWait(text);
}

/** Stops waiting for the present ones. */
export function dismissPlaceholders(): void {
  for (const node of find()) dismissed.add(node);
}

/** The words of a notice that is still shown. A spinner may be an ornament, but a notice is plain. */
export function shownNotice(): string | undefined {
  const shown = textNodesOf(document).filter((node) => NOTICE.test(node.data.trim()) && isNotice(node));
  return shown.find((node) => isShown(node))?.data.trim();
}
