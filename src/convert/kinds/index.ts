import type { Element } from 'domhandler';
import type { ContentRules, Metadata, PageKind } from '../../model.js';
import { readApiReference } from '../api/reader.js';
import { amend } from '../extract/amend.js';
import { contentOf, extractionOf, select, type Extraction, type Selection } from '../extract/index.js';
import { linkedItemsOf } from '../extract/linked-data.js';
import { adopt } from '../html/node.js';
import type { ParsedPage } from '../html/parse.js';
import type { Finding } from '../quality/grade.js';
import { readListing } from './listing.js';
import { readProduct } from './product/index.js';
import { missingBodyOf, proseKindOf } from './prose.js';
import type { Evidence, Reading } from './reading.js';
import { readPosts } from './thread/index.js';

/** Tried in this order, until one names the page's kind. The trace tells what a reader dropped by its name. */
const READERS = [
  { name: 'api-reference', read: readApiReference },
  { name: 'product', read: readProduct },
  { name: 'posts', read: readPosts },
  { name: 'listing', read: readListing },
];

/** A page's content as its kind is read, with what the readers learnt on the way. */
export interface KindExtraction extends Extraction {
  readonly kind?: PageKind;
  readonly comments?: number;
  readonly metadata?: Metadata;
  readonly findings?: readonly Finding[];
}

/** Chooses the page's content, and lets the readers of kinds amend that, unless the user has chosen it. */
export function readKind(
  page: ParsedPage,
  rules: ContentRules,
  metadata: Metadata,
  selection: Selection = select(page, rules),
): { evidence: Evidence; readings: Reading[]; selection: Selection } {
  let evidence: Evidence = { page, selection, rules, metadata, items: linkedItemsOf(page) };
  const readings: Reading[] = [];
  for (const reader of rules.selector || rules.wholePage ? [] : READERS) {
    const reading = reader.read(evidence);
    if (!reading) continue;
    readings.push(reading);
    // What is appended must not stand in the content as well.
    const amendment = reading.appended ? { drops: [...(reading.drops ?? []), ...(reading.keeps ?? [])] } : reading;
    evidence = {
      ...evidence,
      selection: amend(evidence.selection, amendment, reader.name),
      metadata: { ...evidence.metadata, ...reading.metadata },
    };
    if (reading.kind) break;
  }
  const appended = readings.filter((reading) => reading.appended);
  const whole = appended.reduce((sofar, reading) => amend(sofar, reading, 'appended'), evidence.selection);
  return { evidence, readings, selection: whole };
}

/** A date of publication on a listing is that of one of its items, or of the empty page that holds them. */
const undated = ({ publishedAt, ...rest }: Metadata): Metadata => rest;

export function extractByKind(...page: Parameters<typeof readKind>): KindExtraction {
  const { evidence, readings, selection } = readKind(...page);
  const content: Element = readings.findLast(({ content }) => content)?.content ?? contentOf(evidence.selection);
  const appended = readings.flatMap((reading) => reading.appended ?? []);
  if (appended.length > 0) adopt(content, [...content.children, ...appended]);
  const isUsersChoice = evidence.rules.selector || selection.unwanted.size > 0;
  const kind = readings.at(-1)?.kind ?? proseKindOf(evidence);
  return Object.assign(extractionOf(selection, content), {
    kind,
    comments: readings.find(({ comments }) => comments)?.comments,
    metadata: kind === 'listing' ? undated(evidence.metadata) : evidence.metadata,
    findings: readings.flatMap(({ findings = [] }) => findings).concat(isUsersChoice ? [] : missingBodyOf(evidence)),
  });
}
