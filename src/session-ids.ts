/** The names that well-known servers give their session ids. */
const KNOWN_NAME = /^(phpsessid|jsessionid|aspsessionid\w*|oscsid|zenid|cfid|cftoken|cgisessid)$/i;
const KNOWN_SEGMENT = /^\(([a-z]\(\w{20,}\))+\)$/i;
const MAY_HOLD_KNOWN = /sess|oscsid|zenid|cfid|cftoken|\)\)\//i;
const TOKEN = /^(?=.*\d)[\w.~%-]{8,}$/;
const PARTS = /^((?:\w+:)?\/\/[^/?#]*)?([^?#]*)(?:\?([^#]*))?(.*)$/s;

/** A path segment that may be an id has no name, so it goes by its place and its length. */
function segmentNameOf(segment: string, index: number): string | undefined {
  return TOKEN.test(segment) && !segment.includes('.') ? `/${index}:${segment.length}` : undefined;
}

export const isToken = (value: string): boolean => TOKEN.test(value);

/**
 * A URL without session ids, in its query or its path.
 * @param ignored the names of those that are not well known: parameters, or what `segmentNameOf` gives.
 */
export function withoutSessionIds(reference: string, ignored: readonly string[] = []): string {
  if (ignored.length === 0 && !MAY_HOLD_KNOWN.test(reference)) return reference;
  const [, origin = '', path = '', query, fragment = ''] = PARTS.exec(reference)!;
  const stays = (parameter: string): boolean => {
    const name = parameter.split('=', 1)[0]!;
    return !KNOWN_NAME.test(name) && !ignored.includes(name);
  };
  const isRooted = path.startsWith('/');
  const segments = path
    .split('/')
    .filter(
      (segment, index) =>
        !KNOWN_SEGMENT.test(segment) && !(isRooted && ignored.includes(segmentNameOf(segment, index) ?? '')),
    )
    .map((segment) =>
      segment
        .split(';')
        .filter((part, index) => index === 0 || stays(part))
        .join(';'),
    );
  const kept = query
    ?.split('&')
    .map((part) => part.split(';').filter(stays).join(';') || (part && undefined))
    .filter((part) => part !== undefined);
  // An empty reference would keep the query of the page that it stands on.
  const mark = kept && (kept.length > 0 || !(origin + path)) ? `?${kept.join('&')}` : '';
  return origin + (segments.join('/') || (isRooted ? '/' : '')) + mark + fragment;
}

/** The parameters of a URL, in its query or its path, and the path segments that may be ids. */
export function namedValuesOf(url: string): [name: string, value: string][] {
  const [, , path = '', query = ''] = PARTS.exec(url)!;
  const segments = path.split('/');
  const parameters = [...query.split(/[&;]/), ...segments.flatMap((segment) => segment.split(';').slice(1))];
  return [
    ...parameters.flatMap((parameter): [string, string][] => {
      const at = parameter.indexOf('=');
      return at > 0 ? [[parameter.slice(0, at), parameter.slice(at + 1)]] : [];
    }),
    ...segments.flatMap((segment, index): [string, string][] => {
      const name = segmentNameOf(segment, index);
      return name ? [[name, segment]] : [];
    }),
  ];
}
