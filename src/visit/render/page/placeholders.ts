import type { Tree } from './tree.js';

export interface Placeholders {
  areIn(root?: Element): boolean;
  /** Whether a panel holds any text but a notice. */
  hasContent: (panel: Element | undefined) => boolean;
  saysWait: (text: string) => boolean;
  /** Stops waiting for the present ones. */
  dismiss(): void;
  /** The words of a notice that is still shown. A spinner may be an ornament, but a notice is plain. */
  notice(): string | undefined;
}

/** Finds the signs that a page is still waiting for content: a notice, a spinner or an empty main area. */
export function createPlaceholders(tree: Tree): Placeholders {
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

  const saysWait = (text: string): boolean =>
    text.length <= LONGEST_NOTICE && (NOTICE.test(text) || BARE_NOTICE.test(text));

  function isNotice(node: Text): boolean {
    if (node.length > LONGEST_NOTICE * 4) return false;
    const text = node.data.trim();
    if (!saysWait(text)) return false;
    const parent = tree.parentOf(node);
    return parent !== null && !parent.closest(QUOTING) && tree.textOf(parent) === text;
  }

  function isSpinner(element: Element): boolean {
    return SPINNER_NAME.test(element.className) && !element.matches('img') && !tree.textOf(element);
  }

  function isEmptyArea(area: Element, texts: readonly Text[]): boolean {
    const hasText = texts.some((node) => tree.closest(tree.parentOf(node), (at) => at === area) && tree.isShown(node));
    return !hasText && tree.findAll('img, iframe, frame, canvas, video', area).length === 0;
  }

  function find(root: Element | Document = document): Node[] {
    const texts = tree.textNodesOf(root);
    const signs = [
      ...texts.filter(isNotice),
      ...tree.findAll(BUSY, root),
      ...tree.findAll(MAYBE_SPINNER, root).filter(isSpinner),
      ...tree.findAll('body, main, [role=main]', root).filter((area) => isEmptyArea(area, texts)),
    ];
    return signs.filter((sign) => !dismissed.has(sign) && tree.isShown(sign));
  }

  return {
    saysWait,
    areIn: (root) => find(root).length > 0,
    hasContent(panel) {
      const text = panel ? tree.textOf(panel) : '';
      return text !== '' && !saysWait(text);
    },
    dismiss(): void {
      for (const node of find()) dismissed.add(node);
    },
    notice(): string | undefined {
      const shown = tree.textNodesOf(document).filter((node) => NOTICE.test(node.data.trim()) && isNotice(node));
      return shown.find((node) => tree.isShown(node))?.data.trim();
    },
  };
}
