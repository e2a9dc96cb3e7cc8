/** Where the browser's copy notes an element's layout, since the styles that scripts make do not outlast the page. */
export const COMPUTED_STYLE = 'data-computed-style';

/** The declarations that make a table, a list or a listing of plain boxes. Empty for most elements. */
export function layoutOf(
  style: Readonly<Record<'display' | 'whiteSpace' | 'fontFamily' | 'listStyleType', string>>,
): string {
  const { display, whiteSpace } = style;
  const isItem = display === 'list-item' && style.listStyleType !== 'none';
  const box = isItem || display.includes('table') ? `display:${display};` : '';
  return /^(?:pre|break)/.test(whiteSpace)
    ? `${box}white-space:${whiteSpace};font-family:${/mono/i.test(style.fontFamily) ? 'monospace' : 'serif'}`
    : box;
}
