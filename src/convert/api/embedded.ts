// How a rendered copy carries an OpenAPI document in its viewer's place, so that the stored source has all that it needs.
import { parseJson } from '../../json.js';

/** The text of an OpenAPI document, or of a file that its `$ref`s name. */
export interface ApiFile {
  /** For a document that stood in the page, the page's. */
  readonly url: string;
  readonly text: string;
}

const START = '<script type="application/x-sitemill-openapi">';
const END = '</script>';

/** Marks the element that holds a reference written from its document. */
export const REFERENCE_ATTRIBUTE = 'data-api-reference';

/** @param files the document first. */
export const embedApi = (files: readonly ApiFile[]): string =>
  START + JSON.stringify(files).replaceAll('<', '\\u003c') + END;

/** Replaces each embedded document with what `write` makes of its JSON. */
export async function replaceApis(html: string, write: (json: string) => Promise<string>): Promise<string> {
  const [before, ...parts] = html.split(START);
  let result = before!;
  for (const part of parts) {
    const end = part.indexOf(END);
    result += end < 0 ? START + part : (await write(part.slice(0, end))) + part.slice(end + END.length);
  }
  return result;
}

/** How the script starts that holds the document in a page made by Redocly's `build-docs`. */
export const REDOC_STATE = 'const __redoc_state = ';

/** The document in a text that has such a script. */
export function redocDocumentIn(text: string): string | undefined {
  const start = text.indexOf(REDOC_STATE);
  if (start < 0) return undefined;
  const json = /\{.*\}/.exec(text.slice(start))?.[0] ?? '';
  const document = (parseJson(json) as { spec?: { data?: unknown } } | undefined)?.spec?.data;
  return document ? JSON.stringify(document) : undefined;
}
