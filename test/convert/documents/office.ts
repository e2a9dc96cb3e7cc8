import { zipSync } from 'fflate';

const MAIN = 'http://schemas.openxmlformats.org';
const RELATIONS = `${MAIN}/officeDocument/2006/relationships`;
const PREFIXES = {
  w: `${MAIN}/wordprocessingml/2006/main`,
  r: RELATIONS,
  m: `${MAIN}/officeDocument/2006/math`,
  a: `${MAIN}/drawingml/2006/main`,
  c: `${MAIN}/drawingml/2006/chart`,
  p: `${MAIN}/presentationml/2006/main`,
  pic: `${MAIN}/drawingml/2006/picture`,
  v: 'urn:schemas-microsoft-com:vml',
  wp: `${MAIN}/drawingml/2006/wordprocessingDrawing`,
};

type Parts = Record<string, string | Uint8Array>;

export function xml(root: string, inner: string) {
  const namespaces = Object.entries(PREFIXES).map(([prefix, name]) => `xmlns:${prefix}="${name}"`);
  return `<?xml version="1.0" encoding="UTF-8"?><${root} ${namespaces.join(' ')}>${inner}</${root}>`;
}

/** Each entry is an id with its kind and target. */
export function relations(entries: Record<string, [kind: string, target: string]>) {
  const lines = Object.entries(entries).map(
    ([id, [kind, target]]) =>
      `<Relationship Id="${id}" Type="${RELATIONS}/${kind}" Target="${target}"${target.includes(':') ? ' TargetMode="External"' : ''}/>`,
  );
  return `<Relationships xmlns="${MAIN}/package/2006/relationships">${lines.join('')}</Relationships>`;
}

export function officeFile(main: string, type: string, parts: Parts) {
  const all: Parts = {
    '[Content_Types].xml': `<Types xmlns="${MAIN}/package/2006/content-types"><Default Extension="png" ContentType="image/png"/><Override PartName="/${main}" ContentType="application/vnd.openxmlformats-officedocument.${type}.main+xml"/></Types>`,
    '_rels/.rels': relations({ main: ['officeDocument', main] }),
    ...parts,
  };
  return Buffer.from(zipSync(Object.fromEntries(Object.entries(all).map(([name, part]) => [name, Buffer.from(part)]))));
}

export function docx(body: string, parts: Parts = {}) {
  return officeFile('word/document.xml', 'wordprocessingml.document', {
    'word/document.xml': xml('w:document', `<w:body>${body}</w:body>`),
    ...parts,
  });
}

export const run = (text: string) => `<w:r><w:t xml:space="preserve">${text}</w:t></w:r>`;

const points = (values: unknown[]) =>
  values.map((value, at) => `<c:pt idx="${at}"><c:v>${value}</c:v></c:pt>`).join('');

export const CHART = xml(
  'c:chartSpace',
  `<c:chart><c:title><c:tx><c:rich><a:p><a:r><a:t>Share</a:t></a:r></a:p></c:rich></c:tx></c:title><c:plotArea><c:barChart><c:ser>
    <c:tx><c:strRef><c:strCache>${points(['Tea'])}</c:strCache></c:strRef></c:tx>
    <c:cat><c:strRef><c:strCache>${points(['North', 'South'])}</c:strCache></c:strRef></c:cat>
    <c:val><c:numRef><c:numCache><c:formatCode>0%</c:formatCode>${points([0.25, 0.75])}</c:numCache></c:numRef></c:val>
  </c:ser></c:barChart></c:plotArea></c:chart>`,
);
export const CHART_MARKDOWN = '**Chart: Share**\n\n| Category | Tea |\n| --- | --- |\n| North | 25% |\n| South | 75% |';
