import { escapeHtml, linkHtml } from '../documents/markup.js';
import { entriesOf, listOf, nodeOf, stringOf, type ApiDocument, type Node } from './document.js';
import { exampleOf, fieldHtml } from './field-list.js';
import { FieldReader } from './fields.js';
import { code, described, exampleHtml, externalLink, fence, heading, list, paragraph, part, prose } from './markup.js';

const METHOD = /^(get|put|post|delete|options|head|patch|trace|query)$/;

export interface Operation {
  readonly method: string;
  readonly path: string;
  readonly node: Node;
  /** The path item, whose parameters and texts hold for all of its operations. */
  readonly shared: Node;
}

export function operationsIn(document: ApiDocument, paths: unknown): Operation[] {
  return entriesOf(document.resolve(paths)).flatMap(([path, item]) => {
    const shared = document.resolve(item);
    return entriesOf(shared)
      .filter(([method]) => METHOD.test(method))
      .map(([method, value]) => ({ method: method.toUpperCase(), path, node: document.resolve(value), shared }));
  });
}

export function serversHtml(servers: unknown): string {
  const serverHtml = ({ url, description, variables }: Node): string =>
    described(code(stringOf(url)), description) +
    list(entriesOf(variables).map(([name, it]) => fieldHtml({ name, type: '', schema: nodeOf(it), fields: [] })));
  return part('Servers', list(listOf(servers).map(nodeOf).map(serverHtml)));
}

/** Writes one operation, so that it can be read without the rest. */
export class OperationWriter {
  private readonly fields: FieldReader;

  constructor(
    private readonly document: ApiDocument,
    named: Map<Node, string>,
  ) {
    this.fields = new FieldReader(document, named);
  }

  /** @param isCallback A callback's own callbacks are left out, since they may lead back to it. */
  write(operation: Operation, level: number, isCallback = false): string {
    const { document } = this;
    const { method, path, node, shared } = operation;
    const summary = stringOf(node.summary) || stringOf(shared.summary);
    const id = stringOf(node.operationId);
    const parameters = this.parametersOf(operation);
    const callbacks = isCallback ? [] : entriesOf(node.callbacks).flatMap(([, paths]) => operationsIn(document, paths));
    return [
      heading(
        level,
        [isCallback && 'Callback', code(`${method} ${path}`), escapeHtml(summary)].filter(Boolean).join(' '),
      ),
      node.deprecated === true ? paragraph('<strong>Deprecated</strong>') : '',
      prose(shared.description, level),
      prose(node.description, level),
      externalLink(node.externalDocs),
      paragraph(id && `Operation ID: ${code(id)}`),
      securityHtml(node.security ?? document.root.security),
      serversHtml(node.servers ?? shared.servers),
      part('Parameters', list(parameters.filter((it) => it.in !== 'body').map((it) => this.parameterHtml(it)))),
      this.requestHtml(node, parameters),
      ...entriesOf(document.resolve(node.responses)).map(([status, value]) => this.responseHtml(status, value, node)),
      ...listOf(node['x-codeSamples'] ?? node['x-code-samples']).map((value) => {
        const { lang, label, source } = document.resolve(value);
        const sample = stringOf(source) && fence(stringOf(source), stringOf(lang));
        return part(escapeHtml(stringOf(label) || stringOf(lang) || 'Example'), sample);
      }),
      ...callbacks.map((callback) => this.write(callback, level + 1, true)),
    ].join('');
  }

  /** The operation's own override those of its path. */
  private parametersOf({ node, shared }: Operation): Node[] {
    const all = [...listOf(shared.parameters), ...listOf(node.parameters)].map((value) => this.document.resolve(value));
    return [...new Map(all.map((it) => [`${stringOf(it.in)} ${stringOf(it.name)}`, it])).values()];
  }

  private parameterHtml(parameter: Node): string {
    const { name, description, deprecated, required, content, example, examples } = parameter;
    // In Swagger 2.0 a parameter is its own schema.
    const field = this.fields.read(parameter.schema ?? nodeOf(entriesOf(content)[0]?.[1]).schema ?? parameter);
    const own = {
      description,
      deprecated,
      example: example ?? this.document.resolve(entriesOf(examples)[0]?.[1]).value,
    };
    const stated = Object.fromEntries(Object.entries(own).filter(([, value]) => value !== undefined));
    const schema = { ...field.schema, ...stated };
    return fieldHtml({ ...field, name: stringOf(name), isRequired: required === true, schema }, [
      stringOf(parameter.in),
    ]);
  }

  private requestHtml(operation: Node, parameters: readonly Node[]): string {
    const { document } = this;
    const body = parameters.find((it) => it.in === 'body') ?? document.resolve(operation.requestBody);
    const content = body.content ?? swaggerContent(body, operation.consumes ?? document.root.consumes);
    const html = prose(body.description) + this.contentHtml(content, 'readOnly');
    return part(body.required === true ? 'Request body (required)' : 'Request body', html);
  }

  private responseHtml(status: string, value: unknown, operation: Node): string {
    const { document } = this;
    const response = document.resolve(value);
    const content = response.content ?? swaggerContent(response, operation.produces ?? document.root.produces);
    const headers = Object.entries(nodeOf(response.headers)).map(([name, header]) =>
      this.parameterHtml({ ...document.resolve(header), name, in: 'header' }),
    );
    const lead = described(`<strong>Response ${escapeHtml(status)}</strong>`, response.description);
    return `<div>${lead}</div>${this.contentHtml(content, 'writeOnly', headers)}`;
  }

  private contentHtml(content: unknown, unsent: 'readOnly' | 'writeOnly', headers: readonly string[] = []): string {
    // The same schema is often offered as JSON, as XML and as a form.
    const bodies = new Map<unknown, { schema: unknown; types: string[]; examples: string }>();
    for (const [type, value] of entriesOf(content)) {
      const media = nodeOf(value);
      const key = nodeOf(media.schema).$ref ?? media.schema;
      const { types = [], examples = '' } = bodies.get(key) ?? {};
      const own = this.examplesHtml(media, type);
      bodies.set(key, {
        schema: media.schema,
        types: [...types, type],
        examples: examples.includes(own) ? examples : examples + own,
      });
    }
    const written = [...bodies.values()].map(({ schema, types, examples }) => {
      if (schema === undefined) return { line: types.map(code).join(', '), examples };
      const field = this.fields.read(schema);
      const isJson = types.some((type) => /json|^\*\/\*$|^$/.test(type));
      const made = examples || !isJson ? undefined : exampleOf(field, unsent);
      const shown =
        made === undefined ? field : { ...field, schema: { ...field.schema, example: undefined, examples: undefined } };
      return { line: fieldHtml(shown, types), examples: made === undefined ? examples : exampleHtml(made, 'json') };
    });
    return list([...headers, ...written.map(({ line }) => line)]) + written.map(({ examples }) => examples).join('');
  }

  private examplesHtml({ example, examples }: Node, type: string): string {
    const named = Object.entries(nodeOf(examples)).map(([name, reference]) => {
      const { summary, description, value, externalValue } = this.document.resolve(reference);
      const address = URL.parse(stringOf(externalValue), this.document.url)?.href;
      const label = linkHtml(externalValue ? address : undefined, escapeHtml(stringOf(summary) || name));
      return (
        paragraph(`Example: ${label}`) + prose(description) + (value === undefined ? '' : exampleHtml(value, type))
      );
    });
    return (example === undefined ? '' : exampleHtml(example, type)) + named.join('');
  }
}

/** A body of Swagger 2.0 in the form that OpenAPI 3 gives it. */
function swaggerContent({ schema, examples }: Node, mediaTypes: unknown): Node {
  const stated = nodeOf(examples);
  const types = [...(schema ? listOf(mediaTypes).map(stringOf) : []), ...Object.keys(stated)];
  return Object.fromEntries(
    (types.length > 0 || !schema ? types : ['']).map((type) => [type, { schema, example: stated[type] }]),
  );
}

function securityHtml(requirements: unknown): string {
  const schemeHtml = ([name, scopes]: [string, unknown]): string =>
    code(name) + (listOf(scopes).length > 0 ? ` (${listOf(scopes).map(stringOf).map(code).join(', ')})` : '');
  const ways = listOf(requirements).map((way) => Object.entries(nodeOf(way)).map(schemeHtml).join(' and ') || 'none');
  return paragraph(ways.length > 0 ? `Authentication: ${ways.join(' or ')}` : '');
}
