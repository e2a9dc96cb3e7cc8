import { escapeHtml, flowHtml, linkHtml, type FlowItem } from '../markup.js';
import type { Part } from './package.js';
import { child, children, isOn, prefixed, type Xml } from './xml.js';

/** The paragraphs of a shape or a table cell. `isBulleted` is what they inherit when they do not say. */
export function textBodyHtml(body: Xml | undefined, part: Part, isBulleted = false): string {
  return flowHtml(
    children(body, 'p').flatMap((paragraph): FlowItem[] => {
      const html = paragraph.children.map((run) => runHtml(run, part)).join('');
      if (!/\S/.test(html.replaceAll('<br>', ''))) return [];
      const properties = child(paragraph, 'pPr');
      const numbering = child(properties, 'buAutoNum');
      const hasBullet = numbering ?? child(properties, 'buChar') ?? child(properties, 'buBlip');
      if (!hasBullet && (!isBulleted || child(properties, 'buNone'))) return [{ html: `<p>${html}</p>` }];
      const depth = Number(properties?.attributes.lvl) || 0;
      return [{ html, list: { ordered: !!numbering, depth, start: Number(numbering?.attributes.startAt) || 1 } }];
    }),
  );
}

function runHtml(run: Xml, part: Part): string {
  if (run.name === 'br') return '<br>';
  let html = escapeHtml(child(run, 't')?.text ?? '');
  if (!/\S/.test(html)) return html;
  const properties = child(run, 'rPr');
  const { b, i, strike = 'noStrike', baseline } = properties?.attributes ?? {};
  const shift = parseInt(baseline ?? '0');
  const tags = { sup: shift > 0, sub: shift < 0, del: strike !== 'noStrike', em: isOn(i), strong: isOn(b) };
  for (const [tag, applies] of Object.entries(tags)) if (applies) html = `<${tag}>${html}</${tag}>`;
  const link = part.relations.get(prefixed(child(properties, 'hlinkClick'), 'id'));
  return linkHtml(link?.isExternal ? link.target : undefined, html);
}
