// How a rendered copy carries an OpenAPI document in its viewer's place, so that the stored source has all that it needs.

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
