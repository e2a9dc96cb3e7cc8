// Recognises a pager whose controls are not links. The browser's page runs this too.
import { readCells, numberOf, type Cell } from './cells.js';
import { listBeside, type ListKind } from './lists.js';
import { namesOf, type Tree } from './tree.js';

export interface Pager<Node> {
  readonly box: Node;
  readonly list?: ListKind;
  /** Empty when it has only arrows. */
  readonly numbers: readonly Cell<Node>[];
  /** The page that it marks as shown. */
  readonly current?: number;
  /** The arrow to the next page, unless that is disabled. */
  readonly forward?: Cell<Node>;
  /** Two arrows with no counter and no telling name may as well scroll a strip of teasers. */
  readonly isDoubtful?: boolean;
}

type Controls<Node> = Omit<Pager<Node>, 'box' | 'list'>;

/** Higher numbers that do not start from 1 are years. */
const HIGHEST_FIRST_NUMBER = 999;
// The names of classes are English on a site in any language.
export const PAGER_NAME = /pagina|pager|paging|page-?(nav|numbers|links)/i;
const OTHER_NAME =
  /carousel|slide|swiper|gallery|wizard|calendar|date-?picker|quantity|(?<![a-z])(qty|rating|rate|stars?|votes?|score|steps?|stepper|sizes?|swatch(es)?)(?![a-z-])/i;
const SETTING_NAME = /sort|filter|per-?page|page-?size/i;
const FORWARD_NAME = /(?<![a-z])(next|forward)|(chevron|arrow|angle|caret)[-_]right/i;
const FORWARD_SIGN = /[>›»→⟩❯▶►▸＞〉]|^next\b/i;
const BACK = /[<‹«←⟨❮◀◄◂＜〈]|(?<![a-z])prev|(chevron|arrow|angle|caret)[-_]left/i;
const LETTER = /\p{L}/u;
/** "2 / 5", "Seite 2 von 5", or the end of "1–20 of 64". */
const COUNTER = /(\p{Nd}+)\P{Nd}{1,12}(\p{Nd}+)\P{Nd}*$/u;
const YEAR = /\b20[0-4]\d\b/;

/** The pagers that hold any of these elements. */
export function pagersAround<Node>(elements: Iterable<Node>, tree: Tree<Node>): Pager<Node>[] {
  const pagers: Pager<Node>[] = [];
  const tried = new Set<Node>();
  for (const element of elements) {
    let found: Pager<Node> | undefined;
    for (let box = tree.parentOf(element); box && !tried.has(box); box = tree.parentOf(box)) {
      tried.add(box);
      const cells = readCells(box, tree);
      if (!cells) break;
      const pager = pagerIn(box, cells, tree);
      // A wider box may hold the arrows of these numbers, or the numbers between these arrows.
      if (pager && (!found || (pager.numbers.length > 0 && (!found.forward || found.numbers.length === 0))))
        found = pager;
    }
    const first = found?.numbers[0]?.element;
    if (found && !(first && pagers.some(({ numbers }) => numbers[0]?.element === first))) pagers.push(found);
  }
  return pagers;
}

/** The control for the page after `page`. */
export function controlAfter<Node>({ numbers, forward }: Pager<Node>, page: number): Cell<Node> | undefined {
  const later = numbers.find(({ number }) => number! > page);
  return later?.number === page + 1 ? later : (forward ?? later);
}

function pagerIn<Node>(box: Node, cells: readonly Cell<Node>[], tree: Tree<Node>): Pager<Node> | undefined {
  if (cells.length < 2 && !cells.some(pointsForward)) return undefined;
  // The days of a calendar are a run of numbers too.
  if (/^(tr|tbody|table)$/.test(tree.tagOf(box) ?? '') && hasSeveralRows(box, tree)) return undefined;
  const parent = tree.parentOf(box);
  const holders = parent && !/^(main|body)$/.test(tree.tagOf(parent) ?? '') ? [box, parent] : [box];
  const names = holders.map((at) => namesOf(at, tree)).join(' ');
  const isNamed = PAGER_NAME.test(names) || cells.some((cell) => PAGER_NAME.test(cell.names));
  if (OTHER_NAME.test(names) || (!isNamed && SETTING_NAME.test(names))) return undefined;

  const numbered = numbersIn(cells, isNamed);
  if (!numbered) {
    const forward = arrowIn(cells, isNamed);
    // Beside anything else, an arrow may lead to the next step of a purchase.
    const list = forward && listBeside(box, tree);
    if (!forward || OTHER_NAME.test(forward.names) || (list !== 'links' && list !== 'table')) return undefined;
    const isDoubtful = !isNamed && !counts(cells);
    return { box, list, numbers: [], forward: forward.isDisabled ? undefined : forward, isDoubtful };
  }
  const list = listBeside(box, tree);
  const hasArrow = cells.some((cell) => cell.kind === 'control' && pointsForward(cell));
  const isNavigation = hasArrow || holders.some((at) => tree.tagOf(at) === 'nav');
  // Sizes, amounts and marks are runs of numbers too.
  const signs = [numbered.current !== undefined, list === 'links' || list === 'table', isNavigation];
  return isNamed || signs.filter(Boolean).length >= 2 ? { box, list, ...numbered } : undefined;
}

function hasSeveralRows<Node>(part: Node, tree: Tree<Node>): boolean {
  const parent = tree.parentOf(part);
  if (tree.tagOf(part) === 'tr') return parent !== undefined && hasSeveralRows(parent, tree);
  const children = tree.childrenOf(part).filter((child) => tree.tagOf(child));
  return children.length > 1 || children.some((child) => tree.tagOf(child) === 'tbody' && hasSeveralRows(child, tree));
}

function pointsForward<Node>({ label, names }: Cell<Node>): boolean {
  return FORWARD_SIGN.test(label) || FORWARD_NAME.test(names);
}

function isArrow<Node>({ kind, number, names, label }: Cell<Node>): boolean {
  return kind === 'control' && number === undefined && !SETTING_NAME.test(names) && !/^(…|\.+)$/.test(label);
}

function numbersIn<Node>(cells: readonly Cell<Node>[], isNamed: boolean): Controls<Node> | undefined {
  const numbers = runOf(cells);
  const [first] = numbers;
  if (!first || numbers.some(({ kind }) => kind === 'link')) return undefined;
  // Some libraries listen on bare list items, and have buttons only for their arrows.
  const isBare = numbers.every(({ kind }) => kind === 'text');
  if (isBare && (!isNamed || cells.some(({ kind }) => kind === 'link'))) return undefined;
  const hasBackArrow = cells.slice(0, cells.indexOf(first)).some(isArrow);
  if (first.number !== 1 && (first.number! > HIGHEST_FIRST_NUMBER || !hasBackArrow)) return undefined;
  const forward = cells.slice(cells.indexOf(numbers.at(-1)!) + 1).find(isArrow);
  return { numbers, current: currentOf(numbers)?.number, forward: forward?.isDisabled ? undefined : forward };
}

/** The first rising run of numbers that has two in a row, with at most a mark such as "…" between them. */
function runOf<Node>(cells: readonly Cell<Node>[]): Cell<Node>[] {
  const runs: Cell<Node>[][] = [[]];
  for (const cell of cells) {
    const last = runs.at(-1)!.at(-1)?.number ?? 0;
    if (cell.number === undefined ? LETTER.test(cell.label) : cell.number <= last) runs.push([]);
    if (cell.number !== undefined) runs.at(-1)!.push(cell);
  }
  return runs.find((run) => run.some(({ number }, at) => run[at + 1]?.number === number! + 1)) ?? [];
}

/** The one that is marked, or else the one that is unlike the rest. */
function currentOf<Node>(numbers: readonly Cell<Node>[]): Cell<Node> | undefined {
  const marks: ((cell: Cell<Node>) => boolean)[] = [
    ({ isCurrent }) => isCurrent,
    ({ isDisabled, kind }) => isDisabled || kind === 'text',
  ];
  const marked = marks.map((mark) => numbers.filter(mark)).find(({ length }) => length === 1);
  if (marked) return marked[0];
  const styles = new Set(numbers.map(({ style }) => style));
  if (styles.size !== 2) return undefined;
  return numbers.find((cell) => numbers.every((other) => other === cell || other.style !== cell.style));
}

/** The forward arrow of a pager without numbers: the second of two, or the third of four. */
function arrowIn<Node>(cells: readonly Cell<Node>[], isNamed: boolean): Cell<Node> | undefined {
  // The toolbar of a post has buttons and numbers too, among links and counts that can be pressed.
  if (cells.some(({ kind, number }) => kind === 'link' || (kind === 'control' && number !== undefined)))
    return undefined;
  const arrows = cells.filter(isArrow);
  if (arrows.length === 0 || arrows.length > 4) return undefined;
  const paired = arrows.length % 2 === 0 ? arrows[arrows.length / 2] : undefined;
  const pointing = [paired ?? [], arrows].flat().find(pointsForward);
  const back = paired && arrows[arrows.length / 2 - 1];
  const between = back ? cells.slice(cells.indexOf(back), cells.indexOf(paired)) : [];
  const pointsBack = back && (back.isDisabled || BACK.test(`${back.label} ${back.names}`));
  if (pointing) return isNamed || pointsBack || counts(cells) ? pointing : undefined;
  const areIcons = arrows.every(({ label }) => label === '');
  return counts(between) || (pointsBack && (isNamed || (areIcons && counts(cells)))) ? paired : undefined;
}

function counts<Node>(cells: readonly Cell<Node>[]): boolean {
  const texts = cells.filter(({ kind }) => kind === 'text').map(({ label }) => label);
  if (texts.some((text) => YEAR.test(text))) return false;
  const [, shown, all] = COUNTER.exec(texts.join(' ').replace(/(?<=\p{Nd})[,.](?=\p{Nd}{3})/gu, '')) ?? [];
  return shown !== undefined && numberOf(shown) <= numberOf(all!);
}
