import { isTag, isText, type AnyNode, type Element } from 'domhandler';
import { parseDocument } from 'htmlparser2';
import MarkdownIt from 'markdown-it';
import { walk } from '../html/walk.js';
import type { Attempt, Quality, Structure, Warning } from '../model.js';
import { wordsOf } from '../text/words.js';

export interface Survey {
  readonly text: string;
  readonly structure: Structure;
}

export interface QualityInput {
  readonly survey: Survey;
  readonly markdown: string;
  readonly visibleWords: number;
  readonly keptWords: number;
  readonly dropped: readonly { text: string; words: number; reason: string; score?: number }[];
  readonly warnings: readonly Warning[];
  readonly attempts: readonly Attempt[];
}

const parser = new MarkdownIt({ html: true });
const COUNTED: Record<string, keyof Structure> = {
  table: 'tables',
  tr: 'rows',
  pre: 'codeBlocks',
  li: 'listItems',
  a: 'links',
  img: 'images',
};

function survey(root: AnyNode): Survey {
  const structure = { headings: 0, tables: 0, rows: 0, codeBlocks: 0, listItems: 0, links: 0, images: 0 };
  let text = '';
  walk(root, (node) => {
    if (isText(node)) text += node.data;
    if (!isTag(node)) return true;
    const kind = /^h[1-6]$/.test(node.name) ? 'headings' : COUNTED[node.name];
    if (kind) structure[kind]++;
    return node.name !== 'script' && node.name !== 'style';
  });
  return { text, structure };
}

/** Notes what the chosen content shows. Call it before `toMarkdown`, which changes the tree. */
export function surveyContent(content: Element): Survey {
  return survey(content);
}

/** The text of the rendered Markdown: no link targets or image text. */
export function plainTextOf(markdown: string): string {
  return survey(parseDocument(parser.render(markdown))).text;
}

export function assessQuality(input: QualityInput): Quality {
  const after = survey(parseDocument(parser.render(input.markdown)));
  const share = (text: string, within: string): number | null => {
    const words = wordsOf(text);
    const known = new Set(wordsOf(within));
    return words.length ? words.filter((word) => known.has(word)).length / words.length : null;
  };
  const recall = share(input.survey.text, after.text);
  const precision = share(after.text, input.survey.text);
  const partial = input.warnings.some((warning) => warning.partial);
  const reasons = [
    ...(partial ? ['part of the page is missing'] : []),
    ...((recall ?? 1) < 0.9 ? ['words were lost'] : []),
  ];
  return {
    grade: reasons.length ? 'C' : 'A',
    reasons,
    recall,
    kept: input.visibleWords ? input.keptWords / input.visibleWords : null,
    noise: precision === null ? null : 1 - precision,
    partial,
    warnings: input.warnings.map((warning) => warning.message),
    missing: [],
    structure: { before: input.survey.structure, after: after.structure },
  };
}
