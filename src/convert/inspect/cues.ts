import { isTag, isText, type AnyNode, type Element } from 'domhandler';
import { writeCue } from '../../link.js';
import { walk } from '../html/walk.js';

const SLOT_ANCESTORS = 2;
/** Two words, or one that is long or in a script without spaces. Digits and marks do not count. */
const TITLE = /\p{L}{2}\P{L}+\p{L}{2}|\p{L}{9}|[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}]{4}/u;
const DIGEST = /\b[\da-f]{7,}\b/gi;
/** As in `?p=31#p31`: whatever such a link says, it leads to one post among others. */
const POST_ADDRESS = /[?&;]\w+=(\d+)(?:[&;][^#]*)?#\D*\1$/;
const MAX_LABEL_LENGTH = 80;
/** Where nearly all of a page's links are nofollow, that tells nothing of any. */
const MAX_NOFOLLOW_SHARE = 0.9;

/** Gives the cue of a page's links to one URL. */
export function cueReaderFor(anchors: readonly Element[]): (links: readonly Element[]) => string {
  const local = anchors.filter(({ attribs }) => attribs.href && !attribs.href.startsWith('#'));
  const heedsNofollow = local.filter(hasNofollow).length < local.length * MAX_NOFOLLOW_SHARE;
  return (links) => {
    const titled = links.find(isTitled);
    const link = titled ?? links[0];
    if (!link) return '';
    return writeCue({
      slot: slotOf(link),
      isTitled: titled !== undefined,
      isNofollow: heedsNofollow && links.every(hasNofollow),
      isOnVariant: false,
    });
  };
}

export function hasNofollow({ attribs }: Element): boolean {
  return attribs.rel?.toLowerCase().includes('nofollow') ?? false;
}

function isTitled(link: Element): boolean {
  if (POST_ADDRESS.test(link.attribs.href ?? '')) return false;
  let label = '';
  walk(link, (node) => {
    if (isText(node)) label += node.data;
    else if (isTag(node)) label += ` ${node.attribs.alt ?? ''}`;
    return label.length < MAX_LABEL_LENGTH;
  });
  return TITLE.test(label.replace(DIGEST, ''));
}

/** A hash of the tags and first classes of the link and of what holds it. Numbers in a class name count items, so they are left out. */
function slotOf(link: Element): string {
  let hash = 0;
  let node: AnyNode | null = link;
  for (let level = 0; level <= SLOT_ANCESTORS && node && isTag(node); level++, node = node.parent) {
    const name = node.name + (node.attribs.class ?? '');
    for (let at = 0; at < name.length; at++) {
      const code = name.charCodeAt(at);
      if (code <= 57 && code !== 45) break;
      hash = Math.imul(hash ^ code, 0x01000193);
    }
  }
  return (hash >>> 12).toString(36);
}
