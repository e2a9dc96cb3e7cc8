import type { Element } from 'domhandler';
import { embedOf, imageSourceOf, standInOf } from '../../html/embeds.js';
import { create, rewrite } from './edit.js';
import type { RepairContext } from './page.js';

/** A drawing leaves its title, and a player a link. */
export function repairEmbed(element: Element): void {
  const standIn = standInOf(element);
  if (standIn !== undefined) return rewrite(element, 'span', [standIn]);
  const embed = embedOf(element);
  if (embed) rewrite(element, 'div', [create('a', [embed.label], { href: embed.url })]);
}

/** Points an image at its real source. One that has no address to write, such as a `data:` image, leaves its text. */
export function repairImage(element: Element, page: RepairContext): void {
  if (element.name !== 'img') return;
  const written = imageSourceOf(element);
  const source = written && page.urls.image(written);
  if (source) page.images.add(source);
  const target = source && (page.imageTargets?.get(source) ?? (/^data:/i.test(source) ? undefined : source));
  if (target) element.attribs.src = target;
  else rewrite(element, 'span', element.attribs.alt ? [` ${element.attribs.alt} `] : []);
}
