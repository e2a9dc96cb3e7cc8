import { inherited, stylesById } from './docx-styles.js';
import { isHiddenShape } from './drawing.js';
import { child, children, descendants, prefixed, type Edit, type Xml } from './xml.js';

/** What a hidden run keeps, so that the fields around it still open and close. */
const FIELD_PARTS = new Set(['rPr', 'fldChar', 'instrText']);
const UNREAD_RUN_PARTS = new Set(['t', 'tab', 'br', 'cr', 'lastRenderedPageBreak', 'commentReference']);
/** Deletion marks in these belong to a paragraph's end or a row, and hold no text. */
const PROPERTIES = new Set(['pPr', 'rPr', 'trPr']);

/** The parts of a story that Word does not show, as the edits that take them out. */
export interface Unshown {
  readonly edits: Edit[];
  hasHiddenText: boolean;
  hasDeletions: boolean;
}

/** Whether the styles of the table and the paragraph around a run hide it. */
interface Inherited {
  readonly byTable: boolean;
  readonly byParagraph: boolean;
}

function vanishOf(holder: Xml | undefined): boolean | undefined {
  // A run in an equation has two sets of properties.
  const [vanish] = children(holder, 'rPr').flatMap((properties) => children(properties, 'vanish'));
  return vanish && !['0', 'false', 'off'].includes(prefixed(vanish, 'val') ?? '');
}

function isHiddenObject(part: Xml): boolean {
  const drawing = child(part, 'Choice', 'drawing') ?? part;
  if (drawing.name === 'drawing') return drawing.children.some(isHiddenShape);
  // Only the old shapes of VML have a style attribute. One picture may hold several.
  return /visibility:\s*hidden/.test(part.attributes.style ?? '');
}

/** Finds hidden text, hidden drawings and tracked deletions, in the order of the source. */
export function findUnshown(story: Xml, styles: Xml | undefined): Unshown {
  const byId = stylesById(styles);
  const usual = [...byId.values()].find(
    (style) => prefixed(style, 'type') === 'paragraph' && ['1', 'true'].includes(prefixed(style, 'default') ?? ''),
  );
  const hides = (reference: Xml | undefined, otherwise?: Xml): boolean =>
    inherited(reference ? byId.get(prefixed(reference, 'val')) : otherwise, byId, vanishOf) ?? false;
  const byDefault = vanishOf(descendants(styles, 'rPrDefault')[0]) ?? false;
  // Each kind of style toggles the setting, so two that hide cancel out. The run's own setting is final.
  const isHidden = (run: Xml, { byTable, byParagraph }: Inherited): boolean =>
    vanishOf(run) ?? (byDefault || (byTable !== byParagraph) !== hides(child(run, 'rPr', 'rStyle')));

  const unshown: Unshown = { edits: [], hasHiddenText: false, hasDeletions: false };
  const cut = ({ start, end }: Xml): void => void unshown.edits.push({ start, end, xml: '' });
  const pending: [Xml, Inherited, inHiddenRun: boolean][] = [[story, { byTable: false, byParagraph: false }, false]];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const [element, around, inHiddenRun] = next;
    const { name, text } = element;
    if (inHiddenRun ? !FIELD_PARTS.has(name) : isHiddenObject(element)) {
      cut(element);
      unshown.hasHiddenText ||= !UNREAD_RUN_PARTS.has(name) || /\S/.test(text);
    } else if (name === 'del' || name === 'moveFrom' || (name === 'tr' && child(element, 'trPr', 'del'))) {
      cut(element);
      unshown.hasDeletions ||= name !== 'moveFrom';
    } else if (!PROPERTIES.has(name)) {
      let within = around;
      if (name === 'tbl') within = { ...around, byTable: hides(child(element, 'tblPr', 'tblStyle')) };
      if (name === 'p') within = { ...around, byParagraph: hides(child(element, 'pPr', 'pStyle'), usual) };
      const isHiddenRun = name === 'r' && isHidden(element, around);
      for (const inner of element.children.toReversed()) pending.push([inner, within, isHiddenRun]);
    }
  }
  return unshown;
}
