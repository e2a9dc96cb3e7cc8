import { isTag, isText, type Element } from 'domhandler';
import { walk } from '../html/walk.js';
import { hasWords } from '../text/words.js';
import { hasType, isItem, listOf, stringOf, type Item } from './linked-data.js';
import { nameIn, tidy } from './short-text.js';
import { isUnseen } from './roles.js';

const MAX_TRAILS = 4;
const MAX_STEPS = 12;
const MAX_STEP_LENGTH = 200;
/** A larger element holds other things beside the trail. */
const MAX_TRAIL_NODES = 250;
/** The pages that this visitor saw last. They differ with each request, and are no way to the page. */
const VISITED = /\b(trace|history|visited|recent(ly)?)\b/i;
const SEPARATORS = /^[\s>›»/|·→\\]+|[\s>›»/|·→\\]+$/g;

function linkedTrail(items: readonly Item[]): (string | undefined)[] {
  const lists = items.flatMap((item) => [item, item.breadcrumb]).filter(isItem);
  const list = lists.find((item) => hasType(item, /BreadcrumbList/) && item.itemListElement);
  return listOf(list?.itemListElement)
    .flat()
    .filter(isItem)
    .sort((a, b) => Number(a.position) - Number(b.position))
    .map(({ name, item }) => stringOf(name ?? (isItem(item) ? item.name : undefined)));
}

/** Each item or link is a step, and so is the text after the last link. */
function shownTrail(trail: Element): (string | undefined)[] {
  const steps: (string | undefined)[] = [];
  let [nodes, rest] = [0, ''];
  walk(trail, (node) => {
    if (++nodes > MAX_TRAIL_NODES) return false;
    if (isText(node)) rest += node.data;
    if (!isTag(node) || isUnseen(node) || node.name === 'svg' || node.name === 'button') return false;
    if (node.name !== 'li' && node.name !== 'a') return !VISITED.test(node.attribs.class ?? '');
    // An item may hold a menu of its siblings, or a link to the page's source.
    const link = node.name === 'li' ? node.children.find((child) => isTag(child) && child.name === 'a') : undefined;
    if (!/aside/.test(node.attribs.class ?? '')) steps.push(nameIn((link as Element | undefined) ?? node));
    rest = '';
    return false;
  });
  return nodes > MAX_TRAIL_NODES || steps.length === 0 ? [] : [...steps, rest];
}

/** The way to the page, from its JSON-LD or else from the first marked element that shows one. */
export function breadcrumbsOf(items: readonly Item[], marked: readonly Element[]): string[] | undefined {
  for (const source of [undefined, ...marked.slice(0, MAX_TRAILS)]) {
    const steps = (source ? shownTrail(source) : linkedTrail(items))
      .map((step) => tidy(step)?.slice(0, MAX_STEP_LENGTH).replace(SEPARATORS, '') ?? '')
      .filter((step, at, all) => hasWords(step) && step !== all[at - 1]);
    if (steps.length > 1 && steps.length <= MAX_STEPS) return steps;
  }
  return undefined;
}
