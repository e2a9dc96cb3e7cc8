// Tells new content from pop-ups, slides and notices.
import { collapseSpaces } from '../../../convert/text/spaces.js';
import { wordsOf } from '../../../convert/text/words.js';
import { without } from '../without.js';
import { saysWait } from './placeholders.js';
import { isInContent, classAndIdOf } from './regions.js';
import { closest, elementOf, findAll, isShown, parentOf, textNodesOf } from './tree.js';

/** The texts, images and frames that the page shows, each with its words. */
type View = ReadonlyMap<Node, string>;

export interface Effect {
  /** Whether a reader would see any difference in the words. */
  readonly isSeen: boolean;
  /** The words that the content gained. */
  readonly gained: string[];
  readonly lost: string[];
  /** The lost words, less those of buttons and of notices to wait. */
  readonly displaced: string[];
  /** The gain is a message to the visitor, such as the end of a session. */
  readonly isNotice: boolean;
  readonly popUps: Element[];
}

const POP_UP_NAME = /pop-?(up|over)|modal|overlay|lightbox|toast|snackbar|newsletter|subscribe|promo|advert|cookie/i;
const SLIDES_NAME = /carousel|slider|slide-?show|swiper|rotator|marquee|(?<!s)ticker/i;
const MESSAGE_BOX = '[role=alert], [role=status]';
const LOWEST_FLOATING_LAYER = 100;
const NOTICE =
  /session (has |is |will |about to |be )*(expir|end|tim)|timed out|inactivity|still (there|here)|(logg|sign)(ed|ing)( you)? (out|off)|(log|sign) ?in again|redirecting|be redirected|went wrong|try again|taking (too )?long|our newsletter|sitzung.{0,20}abgelaufen|session.{0,10}expiré|ses(ión|são).{0,10}(expir|caduc)/i;
/** A time-out that nobody cleared, or a paywall. */
const OBSTACLE =
  /^\s*error\b|(request|connection|network) (time-?out|error|failed)|error (has )?occurred|(failed to|unable to|could not|couldn.t) (be )?(load|fetch|connect)|(refresh|reload) (the|this) page|ad.?blocker|(continue|keep) reading (this|with)|to (continue|keep) reading|free articles/i;
const LONGEST_NOTICE = 300;

const wordsIn = (texts: string[]): string[] => texts.flatMap(wordsOf);

const isStatement = ([node, text]: [Node, string]): boolean =>
  !saysWait(text.trim()) && !elementOf(node)?.closest('button, [role=button]');

function view(): View {
  const shown = new Map<Node, string>();
  for (const node of textNodesOf(document)) if (isShown(node)) shown.set(node, node.data);
  for (const element of findAll('img[alt], iframe[src]').filter(isShown)) {
    if (element instanceof HTMLImageElement) shown.set(element, element.alt);
    else if ((element as HTMLIFrameElement).src.startsWith(`${location.origin}/`)) shown.set(element, 'frame');
  }
  return shown;
}

function floats(element: Element): boolean {
  const { position, zIndex } = getComputedStyle(element);
  return position === 'fixed' || (position === 'absolute' && Number(zIndex) >= LOWEST_FLOATING_LAYER);
}

/** A pop-up is a box that held nothing in the `first` view, since a whole app may float. */
function judgeFrom(first: View): (before: View, after: View) => Effect {
  const filled = new Set<Element>();
  for (const node of first.keys()) {
    for (let at = elementOf(node); at && !filled.has(at); at = parentOf(at)) filled.add(at);
  }
  const isPopUp = (box: Element): boolean =>
    !filled.has(box) && !box.matches('html, body, main') && (POP_UP_NAME.test(classAndIdOf(box)) || floats(box));
  const holdsSlides = (box: Element): boolean =>
    !box.matches('html, body, main') && SLIDES_NAME.test(classAndIdOf(box));

  return (before, after) => {
    const come = [...after].filter(([node, text]) => before.get(node) !== text);
    const left = [...before].filter(([node, text]) => after.get(node) !== text);
    const gone = wordsIn(left.map(([, text]) => text));
    const popUps = new Set<Element>();
    const content = come.filter(([node]) => {
      const element = elementOf(node);
      const popUp = closest(element, isPopUp);
      if (popUp) popUps.add(popUp);
      return element && !popUp && isInContent(element) && !closest(element, holdsSlides);
    });
    const allWords = wordsIn(come.map(([, text]) => text));
    const texts = content.map(([, text]) => text);
    const message = collapseSpaces(texts.join(' '));
    const isAlert = content.length > 0 && content.every(([node]) => elementOf(node)?.closest(MESSAGE_BOX));
    const lost = without(gone, allWords);
    return {
      isSeen: lost.length > 0 || allWords.length !== gone.length,
      gained: without(wordsIn(texts), gone),
      lost,
      displaced: without(wordsIn(left.filter(isStatement).map(([, text]) => text)), allWords),
      isNotice: message.length <= LONGEST_NOTICE && (isAlert || NOTICE.test(message) || OBSTACLE.test(message)),
      popUps: [...popUps],
    };
  };
}

/**
 * Returns a function that tells what has changed since its last call. Looking is dear, so it asks if there were edits.
 */
export function watchEffects(): (wasEdited: boolean) => Effect {
  let shown = view();
  const judge = judgeFrom(shown);
  return (wasEdited) => {
    if (!wasEdited) return { isSeen: false, gained: [], lost: [], displaced: [], isNotice: false, popUps: [] };
    const before = shown;
    shown = view();
    return judge(before, shown);
  };
}
