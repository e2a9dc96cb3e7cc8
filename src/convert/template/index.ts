import type { AnyNode } from 'domhandler';
import type { ContentRules, Metadata } from '../../model.js';
import { amend } from '../extract/amend.js';
import { contentOf, select, type Selection } from '../extract/index.js';
import type { ParsedPage } from '../html/parse.js';
import { findElements } from '../html/walk.js';
import { extractByKind, type KindExtraction } from '../kinds/index.js';
import { toMarkdown, type MarkdownOptions } from '../markdown/index.js';
import { oneLine } from '../text/spaces.js';
import { sketchOf } from './compilation.js';
import { digestOfEffect, effectOf, type Effect } from './effect.js';
import { blockPrintOf, endPrintsOf, packImprint, type Imprint } from './imprint.js';
import { NO_TEMPLATE, type Quote, type TemplateProfile, type TemplateUse } from '../../template.js';
import { readImprint } from './read-imprint.js';
import { secondLinksIn } from './second-links.js';
import { withoutSpared } from './spared.js';
import { withOwnTitle } from './title.js';

/** The trace tells by this name what the profile dropped. */
const RULE = 'site-template';

interface InTemplate {
  readonly selection: Selection;
  readonly imprint: Imprint;
  readonly effect: Effect;
}

/** Chooses the page's content, and then lets the site's profile amend that, unless the user has chosen it. */
export function selectInTemplate(
  page: ParsedPage,
  rules: ContentRules,
  metadata: Metadata,
  profile = NO_TEMPLATE,
): InTemplate {
  const alone = select(page, rules);
  const imprint = {
    ...readImprint(alone, metadata, page.url),
    ...((rules.selector || rules.wholePage || rules.noTemplate) && { shape: 0 }),
  };
  const effect = effectOf(imprint, profile);
  const seconds = imprint.shape === 0 ? [] : secondLinksIn(alone);
  const drops = nodesOf([...withoutSpared(effect, imprint, alone.layout, page.url), ...seconds], alone);
  const keeps = nodesOf(effect.keeps, alone);
  const selection = drops.length + keeps.length > 0 ? amend(alone, { drops, keeps }, RULE) : alone;
  return { selection, imprint, effect };
}

export function extractInTemplate(
  page: ParsedPage,
  rules: ContentRules,
  metadata: Metadata,
  profile: TemplateProfile,
  options: MarkdownOptions,
): KindExtraction & { template: TemplateUse } {
  const found = selectInTemplate(page, rules, metadata, profile);
  const { selection, imprint, effect } = found;
  const { siteName } = effect;
  const extraction = extractByKind(page, rules, metadata, selection);
  return {
    ...(siteName === undefined
      ? extraction
      : withOwnTitle(extraction, textAt(siteName, selection), effect.drops.includes(siteName))),
    template: {
      imprint: packImprint(imprint),
      shape: imprint.shape,
      ...sketchOf(imprint),
      profile: profile.id,
      effect: digestOfEffect(effect),
      quote: profile.quoted && quoteOf(new Set(profile.quoted), found, options),
    },
  };
}

function nodesOf(blocks: readonly number[], { layout }: Selection): AnyNode[] {
  return blocks.map((at) => layout.runs[at]![0] ?? layout.elements[layout.blocks[at]!.box]!);
}

/** A block's words or, for a logo, its description. */
function textAt(at: number, { layout }: Selection): string {
  const { text, box } = layout.blocks[at]!;
  const described = (): string | undefined =>
    findElements(layout.elements[box]!, ({ name }) => name === 'img')[0]?.attribs.alt;
  return oneLine(text) || oneLine(described() ?? '');
}

function quoteOf(wanted: Set<number>, { selection, imprint, effect }: InTemplate, options: MarkdownOptions): Quote {
  const quoted = [...imprint.blocks.keys()].filter((at) => {
    const block = imprint.blocks[at]!;
    if (block.size === 0 || selection.verdicts.keep[at]) return false;
    return wanted.has(blockPrintOf(block)) || endPrintsOf(block).some((end) => wanted.has(end));
  });
  const content = contentOf(amend(selection, { dropsRest: true, keeps: nodesOf(quoted, selection) }, RULE));
  const dropped = quoted.filter((at) => effect.drops.includes(at)).map((at) => textAt(at, selection));
  return { markdown: toMarkdown(content, options).markdown, dropped: dropped.filter(Boolean) };
}
