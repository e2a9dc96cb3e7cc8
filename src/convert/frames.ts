import { isTag, type Document, type Element } from 'domhandler';
import { adopt } from './html/node.js';
import { bodyOf, parseHtml } from './html/parse.js';
import { findElements, walk } from './html/walk.js';
import { inspectPage } from './inspect/index.js';
import type { Resource } from '../model.js';
import { decode } from './decode.js';

const MAX_FRAME_DEPTH = 5;
const URL_ATTRIBUTE = /^(href|poster|src|data-(.+-)?src|data-original)$/;
const SRCSET_URL = /((?:^|,)\s*)([^\s,]\S*[^\s,])(?=,?\s|,?$)/g;
/** These say whether and where the frame was shown, which extraction weighs. */
const KEPT_ATTRIBUTES = ['id', 'class', 'style', 'hidden', 'aria-hidden'];

const isFrame = ({ name }: Element): boolean => name === 'iframe' || name === 'frame';

/** Puts the body of each fetched or `srcdoc` frame in the place of its element. */
export function placeFrames(document: Document, url: string | undefined, fetched: readonly Resource[]): void {
  // Each fetched frame is placed once, so that frames which hold each other end.
  const unplaced = new Map(fetched.map((frame) => [frame.name, frame]));

  const fill = (parent: Document, baseUrl: string | undefined, depth: number): void => {
    const frames = findElements(parent, isFrame);
    for (const frame of frames) {
      const { srcdoc, src = '' } = frame.attribs;
      const name = URL.parse(src, baseUrl ?? 'file:///')?.href ?? src;
      const resource = srcdoc === undefined ? unplaced.get(name) : undefined;
      const html = resource ? decode(resource, 'html').text : srcdoc;
      if (html === undefined) continue;
      if (resource) unplaced.delete(name);
      const inner = parseHtml(html);
      const innerBase = inspectPage(inner, resource?.url ?? baseUrl).baseUrl;
      if (depth < MAX_FRAME_DEPTH) fill(inner, innerBase, depth + 1);
      if (innerBase) makeAbsolute(inner, innerBase);
      becomeBlock(frame, bodyOf(inner));
    }
    if (frames.some((frame) => !isFrame(frame))) dissolveFramesets(parent);
  };
  fill(document, inspectPage(document, url).baseUrl, 1);
}

function becomeBlock(frame: Element, body: Element): void {
  frame.name = 'div';
  frame.attribs = Object.fromEntries(Object.entries(frame.attribs).filter(([name]) => KEPT_ATTRIBUTES.includes(name)));
  adopt(frame, body.children);
}

function dissolveFramesets(document: Document): void {
  const framesets = findElements(document, ({ name }) => name === 'frameset');
  for (const [index, frameset] of framesets.entries()) frameset.name = index === 0 ? 'body' : 'div';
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
