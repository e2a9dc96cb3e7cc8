import { linkTarget, markdownLine, markdownText, shortened } from '../export/markdown-text.js';
import { nameOf } from '../export/pages.js';
import type { SkippedFamily } from '../../model.js';
import type { Change, Changes } from '../../store/changes.js';
import type { ManifestRow } from '../../store/manifest.js';
import { breakdownRows, size, type SiteShare } from './breakdown.js';
import type { Figures, StructureKind } from './figures.js';
import { LISTED, type Findings, type FirstRows } from './findings.js';
import { countList, describeFigures, number, percent } from './wording.js';

const MAX_TEXT_LENGTH = 400;
const MAX_NOTES = 5;
const PLAIN_URL = /^https?:\/\/[^\s<>\p{Cc}]+$/u;

const STRUCTURE_NAMES: Record<StructureKind, string> = {
  headings: 'Headings',
  tables: 'Tables',
  rows: 'Table rows',
  code_blocks: 'Code blocks',
  list_items: 'List items',
  links: 'Links',
  images: 'Images',
};

const NOT_CARRIED = `## What Markdown cannot carry

- Layout, colour and type, and any meaning that only they give.
- Text inside images, canvas and SVG drawings. An image keeps its address and its description.
- Video, audio and embedded apps, beyond a link.
- The behaviour of forms, filters and other controls, and whatever appears only after input.`;

export interface RunNotes {
  readonly run: number;
  readonly changes: Pick<Changes, 'counts' | 'sample'>;
  readonly warnings: readonly string[];
  readonly interrupted?: boolean;
  readonly skippedFamilies?: readonly SkippedFamily[];
  /** Blocks of Markdown. */
  readonly template?: readonly string[];
}

export function reportMarkdown(findings: Findings, sites: readonly SiteShare[], notes: RunNotes): string {
  const { run, changes, warnings, interrupted, skippedFamilies = [] } = notes;
  const { figures, doubtful, failed, broken, skipped, duplicates } = findings;
  const blocks = [
    '# Export report',
    ...(interrupted ? [`**Run ${run} was interrupted, so the export is incomplete.** The same command resumes.`] : []),
    describeFigures(figures)
      .map(([label, said]) => `- **${label}:** ${said}`)
      .join('\n'),
    ...structureTable(figures),
    ...section('By site and folder', folderTable(sites)),
    ...section('Warnings', list({ count: warnings.length, rows: [...warnings] }, line)),
    ...section(`Changes in run ${run}`, describeChanges(changes, run)),
    ...section('Failed', byReason(failed)),
    ...section('Pages to look at, worst first', list(doubtful, doubtfulPage)),
    ...section('Broken links', list(broken, problem)),
    ...section(
      'Skipped families of URLs',
      list({ count: skippedFamilies.length, rows: skippedFamilies.slice(0, LISTED * 4) }, family),
    ),
    ...section('Skipped, by rule', byReason(skipped)),
    ...section('The site’s template', notes.template ?? []),
    ...section('Duplicates', list(duplicates, duplicate)),
    NOT_CARRIED,
  ];
  return `${blocks.join('\n\n')}\n`;
}

function section(title: string, blocks: readonly string[], level = '##'): string[] {
  return blocks.length === 0 ? [] : [`${level} ${title}`, ...blocks];
}

function list<Row>({ count, rows }: FirstRows<Row>, describe: (row: Row) => string, rest = 'manifest.jsonl'): string[] {
  if (count === 0) return [];
  const more = count > rows.length ? [`- and ${number(count - rows.length)} more, in ${rest}`] : [];
  return [[...rows.map((row) => `- ${describe(row)}`), ...more].join('\n')];
}

function byReason(samples: ReadonlyMap<string, FirstRows>): string[] {
  return [...samples]
    .sort(([, first], [, second]) => second.count - first.count)
    .flatMap(([reason, sample]) => section(`${text(reason)} (${number(sample.count)})`, list(sample, problem), '###'));
}

function structureTable({ structure }: Figures): string[] {
  const rows = Object.entries(STRUCTURE_NAMES).flatMap(([kind, name]) => {
    const { before = 0, after = 0 } = structure[kind as StructureKind] ?? {};
    return before + after > 0 ? `| ${name} | ${number(before)} | ${number(after)} |` : [];
  });
  const header = ['| Structure | In the content | In the Markdown |', '| --- | --: | --: |'];
  return rows.length > 0 ? [[...header, ...rows].join('\n')] : [];
}

function folderTable(sites: readonly SiteShare[]): string[] {
  const rows = breakdownRows(sites).map(({ name, level, pages, bytes }) => {
    return `| ${level === 0 ? `**${text(name)}**` : text(name)} | ${number(pages)} | ${size(bytes)} |`;
  });
  return rows.length > 0 ? [['| Folder | Pages | Size |', '| --- | --: | --: |', ...rows].join('\n')] : [];
}

function describeChanges(changes: RunNotes['changes'], run: number): string[] {
  const { reconverted, ...atSource } = changes.counts();
  const counts = countList(atSource);
  if (run === 1) return [`This is the first run: ${counts || 'nothing was added'}.`];
  const listed = (title: string, change: Change, linkTo = (file: string) => fileLink('file', file)): string[] => {
    const sample = { count: atSource[change], rows: changes.sample(change, LISTED) };
    const items = list(sample, ({ key, file }) => `${address(key)} (${linkTo(file)})`, 'changes.jsonl');
    return section(title, items, '###');
  };
  const rewritten = `Reconverted: ${number(reconverted)}. The settings or the converter changed, and the source did not.`;
  return [
    counts ? `${counts}. changes.jsonl has the diffs.` : 'No page was added, changed or removed at the source.',
    ...(reconverted > 0 ? [rewritten] : []),
    ...listed('Added', 'added'),
    ...listed('Changed', 'changed'),
    ...listed('Removed', 'removed', (file) => fileLink('last copy', file.replace(/^pages/, 'removed'))),
  ];
}

function doubtfulPage(row: ManifestRow): string {
  const { grade, partial, recall, kept, reasons, warnings, missing } = row.quality!;
  const notes = [
    `Recall ${percent(recall)}, kept ${percent(kept)}`,
    ...[...new Set([...reasons, ...warnings])].slice(0, MAX_NOTES).map(line),
    ...missing.map((passage) => `Missing: “${text(passage)}”`),
  ];
  const heading = `**${grade}${partial ? ', partial' : ''}** ${fileLink(row.title || 'Untitled', row.file!)}`;
  return [`${heading} ${address(nameOf(row))}`, ...notes].join('\n  - ');
}

function problem(row: ManifestRow): string {
  const source = row.found_on ? `; found on ${address(row.found_on)}` : '';
  const copy = row.file ? `; ${fileLink('the last good copy', row.file)} is kept` : '';
  return `${address(nameOf(row))}: ${text(row.detail ?? row.status)}${source}${copy}`;
}

function family({ pattern, count, reason, detail, example, option }: SkippedFamily): string {
  const facts = [`${reason}: ${text(detail)}`, `Example: ${address(example)}`, `To export them: ${text(option)}`];
  return [`${line(pattern)} (${number(count)})`, ...facts].join('\n  - ');
}

function duplicate(row: ManifestRow): string {
  return `${address(nameOf(row))} repeats ${fileLink(row.title || 'another page', `pages/${row.duplicate_of}`)}`;
}

function fileLink(label: string, file: string): string {
  return `[${text(label)}](${linkTarget(file)})`;
}

function address(name: string): string {
  return PLAIN_URL.test(name) && name.length <= MAX_TEXT_LENGTH ? `<${name}>` : line(name);
}

function text(said: string): string {
  return markdownText(shortened(said, MAX_TEXT_LENGTH));
}

function line(said: string): string {
  return markdownLine(shortened(said, MAX_TEXT_LENGTH));
}
