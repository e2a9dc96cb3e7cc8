import { Address } from '../../convert/inspect/acts/address.js';

const SAFE_METHODS = new Set(['GET', 'HEAD', 'OPTIONS']);
const READ_PATH = /\/_?(m?search|quer(y|ies)|load[_-]?more)(\.\w+)?\/?$/i;
/** A POST to a list adds to it, unless it asks for a page. */
const LIST_PATH = /\/list(\.\w+)?\/?$/i;
const PAGING_FIELD = /(^|[?&"])(page|offset|cursor)\w*(=|"\s*:)/i;
const READ_ACTION = /(^|&)action=\w*(load_?more|more_?posts|get_posts|search)\w*(&|$)/i;
const GRAPHQL_QUERY = /^\s*(query|fragment|\{)/;
const GRAPHQL_MUTATION = /(^|\})\s*mutation\b/;

/** Whether a request that follows a press plainly changes nothing on the server. */
export function isPlainRead({
  method,
  url,
  postData = '',
}: {
  method: string;
  url: string;
  postData?: string;
}): boolean {
  const parsed = new URL(url);
  const { pathname, search } = parsed;
  // Scripts send tokens with their reads too, so here only the verbs count.
  if (new Address(parsed).verbAct) return false;
  if (SAFE_METHODS.has(method)) return true;
  if (method !== 'POST') return false;
  const documents = graphQlDocumentsIn(postData);
  if (documents.some((document) => GRAPHQL_MUTATION.test(document))) return false;
  const isQuery = documents.length > 0 && documents.every((document) => GRAPHQL_QUERY.test(document));
  const asksForPage = LIST_PATH.test(pathname) && PAGING_FIELD.test(`${search}&${postData}`);
  return isQuery || asksForPage || READ_PATH.test(pathname) || READ_ACTION.test(postData);
}

/** One for each operation of a batch; empty for an operation that has none. */
function graphQlDocumentsIn(body: string): string[] {
  try {
    const operations = [JSON.parse(body) as unknown].flat() as { query?: unknown }[];
    return operations.map(({ query }) => (typeof query === 'string' ? query.replace(/#.*/g, '') : ''));
  } catch {
    return [];
  }
}
