const DIGEST = /^([0-9a-f]{10,}|(?=.*\d)(?=.*[a-f])[0-9a-f]{7,}|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12})$/i;
const YEAR = /^(19|20|21)\d\d$/;
const PACKED_DATE = /^(19|20|21)\d\d(0[1-9]|1[0-2])([0-3]\d)?$/;
const WEEKS_IN_YEAR = 53;
/** Deeper folders count as one, or a path that grows without end would always be new. */
const MAX_SEGMENTS = 3;

/** What the URLs that one program makes have in common. */
export interface UrlShape {
  /** The origin and path as a glob. */
  readonly pattern: string;
  /**
   * How the URL tells its page from the others. A name is chosen by a person, so it is most likely a page of its own.
   * A digest or a query can be minted for any view.
   */
  readonly naming: 'name' | 'number' | 'date' | 'digest' | 'query';
  readonly keys: readonly string[];
}

export function shapeOf(url: string): UrlShape {
  const { origin, path, parameters } = partsOf(url);
  const segments = path.split('/').filter(Boolean);
  const firstId = segments.findIndex((segment) => /\d/.test(segment) || DIGEST.test(segment));
  const length = Math.min(firstId < 0 ? Infinity : firstId + 1, MAX_SEGMENTS);
  const isLiteral = (at: number): boolean =>
    at !== firstId && at < segments.length - 1 && (at === 0 || at === firstId - 1);
  const parts = segments.slice(0, length).map((segment, at) => (isLiteral(at) ? segment : '*'));
  if (segments.length > length) parts.push('**');
  const keys = [...new Set(parameters.map(keyOf))].sort();
  return { pattern: `${origin}/${parts.join('/')}`, naming: namingOf(segments, parameters), keys };
}

function namingOf(segments: readonly string[], parameters: readonly string[]): UrlShape['naming'] {
  if (segments.some((segment) => DIGEST.test(segment))) return 'digest';
  if (isDate([...segments, ...parameters.map(valueOf)])) return 'date';
  if (parameters.length > 0) return 'query';
  return segments.some((segment) => /\d/.test(segment.replace(/%../g, ''))) ? 'number' : 'name';
}

/** A year alone may be any id, so something has to go with it: a small number, or a month's name after it. */
export function isDate(values: readonly string[]): boolean {
  const tokens = values.flatMap((value) =>
    DIGEST.test(value) ? [] : (value.replace(/%..|\.[a-z]+$/gi, '-').match(/[a-z\d]+/gi) ?? []),
  );
  const year = tokens.findIndex((token) => YEAR.test(token));
  const isSmall = (token: string): boolean => /^\d\d?$/.test(token) && Number(token) <= WEEKS_IN_YEAR;
  return (
    tokens.some((token) => PACKED_DATE.test(token)) || (year >= 0 && (year < tokens.length - 1 || tokens.some(isSmall)))
  );
}

/** An app's route counts as the end of its path. Parameters stay as they are written. */
export function partsOf(url: string): { origin: string; path: string; parameters: string[] } {
  const [, origin = '', rest = ''] = /^(\w+:\/\/[^/]*)(.*)/s.exec(url)!;
  const at = rest.lastIndexOf('?');
  if (at < 0 || rest.includes('#', at)) return { origin, path: rest, parameters: [] };
  return {
    origin,
    path: rest.slice(0, at),
    parameters: rest
      .slice(at + 1)
      .split(/[&;]/)
      .filter(Boolean),
  };
}

export const keyOf = (parameter: string): string => parameter.split('=', 1)[0]!;
export const valueOf = (parameter: string): string => parameter.slice(keyOf(parameter).length + 1);

/** `/index.php?title=Tide&oldid=7` as `/wiki/Tide?oldid=7`, where a parameter names `page`. Any other URL stays as it is. */
export function asViewOf(page: string, url: string): string {
  if (!url.includes('?') || url.startsWith(`${page}?`) || !/^https?:\/\//.test(url)) return url;
  const { parameters } = partsOf(url);
  const rest = parameters.filter((parameter) => !valueOf(parameter) || !page.endsWith(`/${valueOf(parameter)}`));
  return rest.length < parameters.length ? `${page}?${rest.join('&')}` : url;
}

/** The same URL with fewer parameters: one less first, then two, then only one or none. */
export function* shorterFormsOf(url: string): Generator<{ url: string; extra: string[] }> {
  const { origin, path, parameters } = partsOf(url);
  const separator = url.includes('&') || !url.includes(';') ? '&' : ';';
  const few = parameters.length <= 6 ? parameters : [];
  const extras = [
    ...parameters
      .slice(0, 12)
      .map((one) => [one])
      .reverse(),
    ...few.flatMap((one, at) => few.slice(at + 1).map((other) => [one, other])),
    ...(parameters.length > 3 ? parameters.slice(0, 12).map((kept) => parameters.filter((one) => one !== kept)) : []),
    ...(parameters.length > 2 ? [parameters] : []),
  ];
  for (const extra of extras) {
    const query = parameters.filter((one) => !extra.includes(one)).join(separator);
    yield { url: origin + path + (query && `?${query}`), extra };
  }
}
