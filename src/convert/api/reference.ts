// Writes a whole OpenAPI document, of version 2.0 or 3, as HTML.
import { parseJson } from '../../json.js';
import type { Warning } from '../../model.js';
import { escapeHtml, linkHtml } from '../documents/markup.js';
import { ApiDocument, entriesOf, listOf, nodeOf, stringOf, type Node } from './document.js';
import { REFERENCE_ATTRIBUTE } from './embedded.js';
import { exampleOf, fieldHtml } from './field-list.js';
import { FieldReader } from './fields.js';
import { code, described, exampleHtml, externalLink, heading, list, prose } from './markup.js';
import { operationsIn, OperationWriter, serversHtml, type Operation } from './operation.js';

const REFS_NAMED = 3;

/** @param json what `embedApi` wrote. */
export function referenceHtml(json: string, warnings: Warning[]): string {
  const files = listOf(parseJson(json))
    .map(nodeOf)
    .map(({ url, text }) => ({ url: stringOf(url), text: typeof text === 'string' ? text : '' }));
  const document = files.length > 0 ? new ApiDocument(files) : undefined;
  if (!document?.root.info) {
    warnings.push({ message: "The page's OpenAPI document could not be read", partial: true });
    return '';
  }
  const { root } = document;
  const components = document.resolve(root.components);
  const named = new Map<Node, string>();
  for (const [name, schema] of Object.entries(document.resolve(components.schemas ?? root.definitions)))
    named.set(document.follow(schema).identity, name);
  const html = [
    introHtml(document),
    section('Authentication', schemesHtml(document, components.securitySchemes ?? root.securityDefinitions)),
    operationsHtml(document, named),
    section('Schemas', schemasHtml(document, named)),
  ];
  const lost = [...document.unresolved];
  const more = lost.length > REFS_NAMED ? ` and ${lost.length - REFS_NAMED} more` : '';
  if (lost.length > 0)
    warnings.push({
      message: `The OpenAPI document refers to what could not be found: ${lost.slice(0, REFS_NAMED).join(', ')}${more}`,
      // A name that the document itself lacks is missing for every reader.
      partial: lost.some((ref) => !ref.startsWith('#')),
    });
  return `<section ${REFERENCE_ATTRIBUTE}>${html.join('')}</section>`;
}

const section = (title: string, html: string): string => html && heading(2, title) + html;

function introHtml({ root }: ApiDocument): string {
  const { title, version, summary, description, termsOfService, contact, license } = nodeOf(root.info);
  const party = ({ name, url, email }: Node): string =>
    [linkHtml(stringOf(url), escapeHtml(stringOf(name) || stringOf(url))), escapeHtml(stringOf(email))]
      .filter(Boolean)
      .join(', ');
  const facts = {
    Version: escapeHtml(stringOf(version)),
    Contact: party(nodeOf(contact)),
    License: party(nodeOf(license)),
    'Terms of service': /^https?:\S+$/.test(stringOf(termsOfService))
      ? party({ url: termsOfService })
      : escapeHtml(stringOf(termsOfService)),
  };
  const address = stringOf(root.host) + stringOf(root.basePath);
  const schemes = root.host ? listOf(root.schemes).map((scheme) => `${stringOf(scheme)}://`) : [];
  const swaggerServers = address && (schemes.length > 0 ? schemes : ['']).map((scheme) => ({ url: scheme + address }));
  return [
    heading(1, escapeHtml(stringOf(title) || 'API')),
    list(Object.entries(facts).flatMap(([label, html]) => (html ? `${label}: ${html}` : []))),
    serversHtml(root.servers ?? swaggerServers),
    prose(summary),
    prose(description, 1),
    externalLink(root.externalDocs),
  ].join('');
}

function schemesHtml(document: ApiDocument, schemes: unknown): string {
  const flowHtml = (flow: Node): string[] => [
    ...['authorizationUrl', 'tokenUrl', 'refreshUrl', 'openIdConnectUrl'].flatMap((key) =>
      flow[key] ? `${key}: ${code(stringOf(flow[key]))}` : [],
    ),
    ...Object.entries(nodeOf(flow.scopes)).map(([scope, text]) => described(`Scope ${code(scope)}`, text)),
  ];
  const schemeHtml = ([name, value]: [string, unknown]): string => {
    const scheme = document.resolve(value);
    const words = [scheme.type, scheme.scheme, scheme.bearerFormat, scheme.flow].map(stringOf).map(escapeHtml);
    const place = stringOf(scheme.name) && `${escapeHtml(stringOf(scheme.in))} ${code(stringOf(scheme.name))}`;
    const flows = entriesOf(scheme.flows).map(([kind, flow]) => escapeHtml(kind) + list(flowHtml(nodeOf(flow))));
    const lead = `${code(name)} (${[...words, place].filter(Boolean).join(', ')})`;
    return described(lead, scheme.description) + list([...flowHtml(scheme), ...flows]);
  };
  return list(Object.entries(nodeOf(schemes)).map(schemeHtml));
}

/** Each operation stands once, under its first tag. */
function operationsHtml(document: ApiDocument, named: Map<Node, string>): string {
  const { root } = document;
  const write = (operations: readonly Operation[]): string =>
    operations.map((operation) => new OperationWriter(document, named).write(operation, 3)).join('');
  const groups = new Map(
    listOf(root.tags)
      .map(nodeOf)
      .map((tag) => [stringOf(tag.name), { tag, operations: [] as Operation[] }]),
  );
  for (const operation of operationsIn(document, root.paths)) {
    const name = stringOf(listOf(operation.node.tags)[0]);
    if (!groups.has(name)) groups.set(name, { tag: {}, operations: [] });
    groups.get(name)!.operations.push(operation);
  }
  const sections = [...groups].map(([name, { tag, operations }]) =>
    section(
      escapeHtml(stringOf(tag['x-displayName']) || name || 'Operations'),
      prose(tag.description, 2) + externalLink(tag.externalDocs) + write(operations),
    ),
  );
  return sections.join('') + section('Webhooks', write(operationsIn(document, root.webhooks ?? root['x-webhooks'])));
}

/** Has the fields of every schema that an operation only names. `named` grows while it is read. */
function schemasHtml(document: ApiDocument, named: Map<Node, string>): string {
  let html = '';
  for (const [schema, name] of named) {
    const field = new FieldReader(document, named).read(schema, [0]);
    const example = typeof field.schema.example === 'object' ? exampleOf(field) : undefined;
    const shown = { ...field, name, schema: { ...field.schema, ...(example !== undefined && { example: undefined }) } };
    html +=
      heading(3, escapeHtml(name)) +
      `<div>${fieldHtml(shown)}</div>` +
      (example === undefined ? '' : exampleHtml(example, 'json'));
  }
  return html;
}
