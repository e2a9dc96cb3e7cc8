// Notices the OpenAPI documents that pass through a page's scripts, whichever viewer they are for.
import { redocDocumentIn, type ApiFile } from '../../../convert/api/embedded.js';
import { losses } from './steps.js';
import { findAll } from './tree.js';

/** What is needed to know a document's viewer. YAML is only skimmed here, and parsed in the conversion. */
export interface SeenApi extends ApiFile {
  readonly title: string;
  readonly paths: readonly string[];
}

interface Outline {
  readonly openapi?: unknown;
  readonly swagger?: unknown;
  readonly info?: { readonly title?: unknown };
  readonly paths?: object;
}

const MAX_DOCUMENTS = 10;
const MAX_OFFERED = 30;
const MAX_REFERRED_FILES = 1000;
const VERSION = /(?:^|["'])(?:openapi|swagger)["']?\s*:\s*["']?[23]\.\d/m;
const YAML_TITLE =
  /^["']?info["']?:.*\r?\n(?:\s*#.*\r?\n|\s*\n)*( +)(?:.*\r?\n(?:.*\r?\n)*?\1)??["']?title["']?:\s+(?:[|>]\S*\s+)?["']?(.*?)["']?(?: #.*| *)$/m;
const YAML_PATH = /(?<=^ {1,8}["']?)\/[^\s"']*(?=["']?:)/gm;
const FILE_REF = /(?<=\$ref["']?\s*:\s*["']?)[^\s"'#{},]+/g;
const TEXT_TYPE = /json|ya?ml|text\/plain|octet-stream|openapi|^$/;

const { parse, stringify } = JSON;
const ownFetch = fetch.bind(window);
// eslint-disable-next-line @typescript-eslint/unbound-method -- called on each response, after the page may have replaced it
const readText = Response.prototype.text;
const seen: SeenApi[] = [];
const baseUrl = (): string => document.baseURI.split('#')[0]!;

function isApi(value: unknown): value is Outline {
  const has = (key: string): boolean => Object.hasOwn(value as object, key);
  return typeof value === 'object' && value !== null && (has('openapi') || has('swagger')) && has('info');
}

/** Viewers copy and rework a document, so a later one of its title counts only if it was fetched or has more paths. */
function note(text: string, url: string, value?: Outline): void {
  const title = value ? value.info?.title : YAML_TITLE.exec(text)?.[2];
  const paths = value ? Object.keys(value.paths ?? {}) : (text.match(YAML_PATH) ?? []);
  if (typeof title !== 'string') return;
  const twin = seen.findIndex((it) => it.title === title && (url === baseUrl() || url === it.url || text === it.text));
  if (twin < 0 ? seen.length < MAX_DOCUMENTS : paths.length > seen[twin]!.paths.length)
    seen[twin < 0 ? seen.length : twin] = { url, text, title, paths };
}

function noteText(text: unknown, url: string): void {
  if (typeof text !== 'string' || !VERSION.test(text)) return;
  try {
    noteValue(parse(text), url, text);
  } catch {
    const indent = /^ *(?=\S)/m.exec(text)![0];
    const yaml = text.replace(new RegExp(`^${indent}`, 'gm'), '');
    if (/^["']?(openapi|swagger)["']?:/m.test(yaml)) note(yaml, url);
  }
}

function noteValue(value: unknown, url: string, text?: string): void {
  if (isApi(value)) note(text ?? stringify(value), url, value);
}

/** Has `onResult` see each call of a built-in function, which looks and behaves as before. */
function watch<Owner extends object>(
  owner: Owner,
  name: keyof Owner,
  onResult: (result: unknown, self: Owner, first: unknown) => void,
): void {
  owner[name] = new Proxy(owner[name] as Owner[keyof Owner] & (() => unknown), {
    apply(target, self: Owner, values: unknown[]) {
      const result: unknown = Reflect.apply(target, self, values);
      onResult(result, self, values[0]);
      return result;
    },
  });
}

for (const reader of ['text', 'json', 'arrayBuffer', 'blob'] as const)
  watch(Response.prototype, reader, (reading, { url, headers }) => {
    const read = async (body: unknown): Promise<void> => {
      if (reader === 'json') return noteValue(body, url || baseUrl());
      if (reader !== 'text' && !TEXT_TYPE.test(headers.get('content-type') ?? '')) return;
      const text =
        body instanceof Blob ? await body.text() : body instanceof ArrayBuffer ? new TextDecoder().decode(body) : body;
      noteText(text, url || baseUrl());
    };
    (reading as Promise<unknown>).then(read).catch(() => undefined);
  });
watch(XMLHttpRequest.prototype, 'open', (_, request) => {
  const read = (): void =>
    request.readyState === request.DONE
      ? (request.responseType === 'json' ? noteValue : noteText)(request.response, request.responseURL)
      : undefined;
  request.addEventListener('readystatechange', read, { capture: true });
});
// A document that stands in a script shows itself when the viewer copies it.
watch(JSON, 'parse', (value, _, text) => noteValue(value, baseUrl(), typeof text === 'string' ? text : undefined));
watch(JSON, 'stringify', (text, _, value) => typeof text === 'string' && noteValue(value, baseUrl(), text));

/** Those that scripts have read, and those that stand as data in a script or on a component. */
export function apiDocuments(): SeenApi[] {
  for (const { type, text } of document.scripts)
    noteText(/json|ya?ml/.test(type) ? text : redocDocumentIn(text), baseUrl());
  for (const element of document.querySelectorAll('*')) {
    if (!element.localName.includes('-')) continue;
    // Stoplight's component keeps what it is given, and never copies it.
    const given: unknown = Reflect.get(element, 'apiDescriptionDocument');
    noteValue(given, baseUrl());
    for (const text of [given, ...Array.from(element.attributes, ({ value }) => value)]) noteText(text, baseUrl());
  }
  return seen;
}

/** Nothing when the file does not come. */
async function load(url: string): Promise<ApiFile[]> {
  try {
    const response = await ownFetch(url);
    return response.ok ? [{ url, text: await readText.call(response) }] : [];
  } catch {
    return [];
  }
}

/** The other documents of a menu that offers this one by its address. */
export async function documentsBeside({ url }: ApiFile): Promise<ApiFile[]> {
  const menus = (findAll('select') as HTMLSelectElement[]).map(({ options }) =>
    Array.from(options, ({ value }) => (value ? URL.parse(value, baseUrl())?.href : undefined) ?? []).flat(),
  );
  const offered = url === baseUrl() ? [] : (menus.find((menu) => menu.includes(url)) ?? []);
  const others = [...new Set(offered)].filter((address) => address !== url);
  const files = (await Promise.all(others.slice(0, MAX_OFFERED).map(load))).flat();
  const documents = files.filter(({ text }) => VERSION.test(text));
  if (documents.length < others.length)
    losses.add(`Only ${documents.length + 1} of the ${others.length + 1} documents in the viewer's menu were read`);
  return documents;
}

/** The document and the files that it refers to, which a viewer may fetch only when a section is opened. */
export async function filesOf({ url, text }: ApiFile): Promise<ApiFile[]> {
  const files = [{ url, text }];
  const asked = new Set([url]);
  for (let level = files; level.length > 0; files.push(...level)) {
    const addresses = level
      .flatMap((file) =>
        (file.text.match(FILE_REF) ?? []).map((ref) => URL.parse(ref.replaceAll('\\/', '/'), file.url)?.href ?? url),
      )
      .filter((address) => asked.size <= MAX_REFERRED_FILES && !asked.has(address) && asked.add(address));
    level = (await Promise.all(addresses.map((address) => load(address)))).flat();
  }
  return files;
}
