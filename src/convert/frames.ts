import { isTag, type Document, type Element } from 'domhandler';
import { adopt } from './html/node.js';
import { parseIndexed, type ParsedPage } from './html/parse.js';
import { walk } from './html/walk.js';
import type { Resource } from '../model.js';
import { decode } from './decode.js';
import { encodeQueries } from './html/queries.js';
import { asHtml } from './xhtml.js';

const MAX_FRAME_DEPTH = 5;
const URL_ATTRIBUTE = /^(href|poster|src|data-(.+-)?src|data-original)$/;
const SRCSET_URL = /((?:^|,)\s*)([^\s,]\S*[^\s,])(?=,?\s|,?$)/g;
/** These say whether and where the frame was shown, which extraction weighs. */
const KEPT_ATTRIBUTES = ['id', 'class', 'style', 'hidden', 'aria-hidden'];

/**
 * Puts the body of each fetched or `srcdoc` frame in the place of its element. Returns whether there was one.
 * @param show is given each frame while it is still a document of its own.
 */
export function placeFrames(
  page: ParsedPage,
  fetched: readonly Resource[],
  show: (frame: ParsedPage) => void,
): boolean {
  // Each fetched frame is placed once, so that frames which hold each other end.
  const unplaced = new Map(fetched.map((frame) => [frame.name, frame]));

  const fill = (parent: ParsedPage, depth: number): boolean => {
    let isFilled = false;
    for (const frame of parent.all('iframe', 'frame')) {
      const { srcdoc, src = '' } = frame.attribs;
      const name = URL.parse(src, parent.baseUrl ?? 'file:///')?.href ?? src;
      const resource = srcdoc === undefined ? unplaced.get(name) : undefined;
      const decoded = resource && decode(resource, 'html');
      const html = decoded ? asHtml(decoded.text, resource) : srcdoc;
      if (html === undefined) continue;
      if (resource) unplaced.delete(name);
      const inner = parseIndexed(html, resource?.url ?? parent.baseUrl);
      encodeQueries(inner, decoded?.encoding);
      show(inner);
      if (depth < MAX_FRAME_DEPTH) fill(inner, depth + 1);
      if (inner.baseUrl) makeAbsolute(inner.document, inner.baseUrl);
      becomeBlock(frame, inner.body);
      isFilled = true;
    }
    if (isFilled) parent.all('frameset').forEach((frameset, at) => (frameset.name = at === 0 ? 'body' : 'div'));
    return isFilled;
  };
  return fill(page, 1);
}

function becomeBlock(frame: Element, body: Element): void {
  frame.name = 'div';
  frame.attribs = Object.fromEntries(Object.entries(frame.attribs).filter(([name]) => KEPT_ATTRIBUTES.includes(name)));
  adopt(frame, body.children);
}

function makeAbsolute(document: Document, baseUrl: string): void {
  const absolute = (reference: string): string =>
    reference === '' || /^#(?!!?\/)/.test(reference) ? reference : (URL.parse(reference, baseUrl)?.href ?? reference);
  walk(document, (node) => {
    if (!isTag(node)) return;
    for (const [name, value] of Object.entries(node.attribs)) {
      if (URL_ATTRIBUTE.test(name)) node.attribs[name] = absolute(value);
      else if (name.endsWith('srcset'))
        node.attribs[name] = value.replace(SRCSET_URL, (_, lead: string, url: string) => lead + absolute(url));
    }
  });
}
