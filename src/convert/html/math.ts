import { isText, type Element } from 'domhandler';
import { findNear, parentOf, withClass } from './markup.js';
import { mathmlToTex } from './mathml.js';
import { textOf } from './walk.js';

export interface Formula {
  readonly tex: string;
  readonly display: boolean;
}

const hasTypesetClass = withClass(String.raw`katex katex-display mwe-math-element MathJax(?:_(?!Preview)\w+)?`);
const hasSourceClass = withClass(
  'math arithmatex math-container math-tex math-inline math-display js-(?:inline|display)-math',
);
const hasPictureClass = withClass(String.raw`math latex tex formula(?:Inl|Dsp) mwe-math-fallback-image-\w+`);
const DELIMITED = /^(?:\\\((.+)\\\)|\\\[(.+)\\\]|\$\$(.+)\$\$|\$([^$]+)\$|(\\begin\{.+\}))$/s;
const TYPESET_MAX_NODES = 5000;

function undelimited(text: string): Formula | undefined {
  const [, parens, brackets, dollars, dollar, environment] = DELIMITED.exec(text.trim()) ?? [];
  const tex = parens ?? brackets ?? dollars ?? dollar ?? environment;
  // Two formulas with prose between them also start and end with a delimiter.
  if (tex === undefined || /(?<!\\)\\[)\]]|\$\$/.test(tex)) return undefined;
  return { tex, display: parens === undefined && dollar === undefined };
}

function fromMathml(math: Element): Formula {
  const isTex = ({ name, attribs }: Element): boolean => name === 'annotation' && /tex$/i.test(attribs.encoding ?? '');
  const annotation = findNear(math, TYPESET_MAX_NODES, isTex);
  const tex = annotation ? textOf(annotation) : (math.attribs.alttext ?? mathmlToTex(math));
  // MediaWiki wraps every formula in a style switch.
  return {
    tex: tex.trim().replace(/^\{\\(?:display|text)style (.*)\}$/s, '$1'),
    display: math.attribs.display === 'block',
  };
}

function fromPicture(image: Element): Formula | undefined {
  const { alt } = image.attribs;
  const paragraph = parentOf(image);
  const box = paragraph && parentOf(paragraph);
  const display = box?.name === 'div' && box.attribs.class === 'math';
  if (!alt || !(display || hasPictureClass(image))) return undefined;
  return undelimited(alt) ?? { tex: alt, display };
}

/** An editor keeps the TeX in an attribute of the box in which it is typeset. */
function statedFormulaOf({ name, attribs }: Element): Formula | undefined {
  if (name !== 'span' && name !== 'div' && name !== 'p') return undefined;
  const tex = attribs['data-math'] ?? attribs['data-latex'] ?? attribs['data-tex'] ?? attribs['data-formula'];
  if (!tex?.trim() || /^(?:true|false|inline|block|display)$/.test(tex)) return undefined;
  const names = `${attribs.class} ${attribs['data-type']}`;
  // A spreadsheet's cell has a formula too.
  if (tex === attribs['data-formula'] && !/math|tex|equation/i.test(names)) return undefined;
  return (
    undelimited(tex) ?? { tex, display: /block|display/i.test(names) || (name !== 'span' && !/inline/i.test(names)) }
  );
}

/** The formula that an element stands for, as MathJax, KaTeX, MathML and their generators mark it up. */
export function formulaOf(element: Element): Formula | undefined {
  const { name, attribs, children } = element;
  if (name === 'script')
    return attribs.type?.startsWith('math/tex')
      ? { tex: textOf(element), display: attribs.type.includes('display') }
      : undefined;
  if (name === 'math') return fromMathml(element);
  if (name === 'img') return fromPicture(element);
  const stated = statedFormulaOf(element);
  if (stated) return stated;
  if (name === 'mjx-container' || hasTypesetClass(element)) {
    // MathJax sets its MathML last, after all that it drew.
    const math = findNear(element, TYPESET_MAX_NODES, (child) => child.name === 'math');
    if (!math) return undefined;
    const formula = fromMathml(math);
    return {
      ...formula,
      display: formula.display || attribs.display === 'true' || /display/i.test(attribs.class ?? ''),
    };
  }
  if (name === 'pre' || name === 'code' || !hasSourceClass(element)) return undefined;
  return children.every(isText) ? undelimited(textOf(element)) : undefined;
}

const IN_PROSE = new RegExp(
  [
    String.raw`\\\(((?:(?!\\[()]).)+)\\\)`,
    String.raw`\\\[((?:(?!\\[[\]]).|(?<=\\)\\\[){1,5000})\\\]`,
    String.raw`\$\$([^$]+)\$\$`,
    String.raw`(?<![\w$\\])\$(?!\s)([^$]+)(?<!\s)\$(?![\w$])`,
    String.raw`\\begin\{((?:equation|align|gather|eqnarray|multline)\*?)\}.{1,5000}?\\end\{\5\}`,
  ].join('|'),
  'gs',
);
const TEX_COMMAND = /\\[a-zA-Z]{2}|[\w)}]\^[\w{\\]|[|\]]\^[\d{]|_\{|\b[a-zA-Z]_[a-zA-Z\d]\b/;
const PLAIN_ALGEBRA = /^(?!.*[a-zA-Z]{3})(?=.*[a-zA-Z\d])[\w\s=<>+\-/(),.|']+$/s;
const PROSE_MAX_LENGTH = 100_000;

/** Parts prose from the TeX typed into it. Prices and regular expressions use the same signs, and stay prose. */
export function splitFormulas(text: string): (string | Formula)[] {
  const parts: (string | Formula)[] = [];
  let done = 0;
  if (text.length > PROSE_MAX_LENGTH) return [text];
  for (const match of text.matchAll(IN_PROSE)) {
    const [whole, parens, brackets, dollars, dollar] = match;
    const tex = parens ?? brackets ?? dollars ?? dollar ?? whole;
    const mayBePrice = dollar !== undefined && !/^[a-zA-Z]/.test(tex);
    if (!TEX_COMMAND.test(tex) && (mayBePrice || !PLAIN_ALGEBRA.test(tex))) continue;
    parts.push(text.slice(done, match.index), { tex, display: (parens ?? dollar) === undefined });
    done = match.index + whole.length;
  }
  return [...parts, text.slice(done)];
}
