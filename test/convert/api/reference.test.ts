import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { embedApi } from '../../../src/convert/api/embedded.js';
import { converted } from '../support.js';

const URL = 'https://example.com/api/openapi.json';
const fixture = (name: string) => readFileSync(`${import.meta.dirname}/fixtures/${name}`, 'utf8');
const fileOf = (document: unknown, url = URL) => ({
  url,
  text: typeof document === 'string' ? document : JSON.stringify(document),
});
const referenceOf = (document: unknown, ...more: ReturnType<typeof fileOf>[]) =>
  converted(`<!doctype html><title>Viewer</title><body><div>${embedApi([fileOf(document), ...more])}</div>`);
const ref = (name: string) => ({ $ref: `#/components/schemas/${name}` });
const returning = (schema: unknown, schemas = {}) => ({
  openapi: '3.0.3',
  info: { title: 'Harbour' },
  paths: { '/a': { get: { responses: { 200: { content: { 'application/json': { schema } } } } } } },
  components: { schemas },
});

test('writes OpenAPI 3.1 from YAML, with schemas in a circle', async () => {
  const { markdown, metadata, kind, quality } = await referenceOf(fixture('harbour.yaml'));
  expect(markdown).toBe(fixture('harbour.md').trimEnd());
  expect([metadata.title, kind, quality.grade]).toEqual(['Harbour API, second edition', 'documentation', 'A']);
});

test("writes Swagger 2.0's bodies, forms, servers and examples", async () => {
  const { markdown } = await referenceOf({
    swagger: '2.0',
    info: { title: 'Harbour' },
    ...{ host: 'example.com', basePath: '/v1', schemes: ['https'], consumes: ['application/json'] },
    parameters: { Sizes: { name: 'sizes', in: 'formData', type: 'array', items: { type: 'integer' }, required: true } },
    paths: {
      '/boats': {
        put: {
          parameters: [
            { $ref: '#/parameters/Sizes' },
            { in: 'body', name: 'b', schema: { $ref: '#/definitions/a~1b' } },
          ],
          responses: { 200: { description: 'Done', examples: { 'application/json': '{"ids":[1]}' } } },
        },
      },
    },
    definitions: { 'a/b': { properties: { name: { type: 'string' } } } },
  });
  expect(markdown).toContain('- `https://example.com/v1`');
  expect(markdown).toContain('- `sizes` (formData, array of integer, required)');
  expect(markdown).toContain('**Request body**\n\n- a/b (application/json)\n  - `name` (string)');
  expect(markdown).toContain('```json\n{\n  "ids": [\n    1\n  ]\n}\n```');
});

test('reads a built Redoc page with no browser', async () => {
  const state = JSON.stringify({ menu: {}, spec: { data: returning({ properties: { depth: { type: 'number' } } }) } });
  const { markdown } = await converted(`<!doctype html><body><div id="redoc"><h1>Harbour</h1><p>Expand all</p></div>
    <script>\nconst __redoc_state = ${state};\nRedoc.hydrate(__redoc_state, {});</script>`);
  expect(markdown).toMatch(/^# Harbour\n\n## Operations.*`depth` \(number\)$/s);
});

test('follows a $ref from file to file, and is partial when one did not come', async () => {
  const boat = fileOf('properties:\n  crew: {$ref: "../crew.json#/Crew"}', 'https://example.com/api/parts/boat.yaml');
  const crew = fileOf(
    { Crew: { properties: { cook: { $ref: '#/Name' } } }, Name: { type: 'string' } },
    'https://example.com/api/crew.json',
  );
  const document = returning({ $ref: 'parts/boat.yaml' });
  expect((await referenceOf(document, boat, crew)).markdown).toContain('- `crew` (Crew)\n    - `cook` (string)');
  expect((await referenceOf(document, boat)).quality).toMatchObject({
    partial: true,
    warnings: [expect.stringContaining('../crew.json')],
  });
});

test('names the schemas of a vast graph instead of opening them, and lists each at the end', async () => {
  const names = Array.from({ length: 40 }, (_, at) => `S${at}`);
  const properties = Object.fromEntries(
    names.map((name) => [`to${name}`, { allOf: [ref(name), { description: 'Next' }] }]),
  );
  const { markdown } = await referenceOf(
    returning(ref('S0'), Object.fromEntries(names.map((name) => [name, { properties }]))),
  );
  const [operation, schemas] = markdown.split('## Schemas');
  expect(operation.match(/`toS/g)).toHaveLength(40);
  expect(schemas.match(/`toS/g)).toHaveLength(1600);
});

test("ends circles of $refs, of arrays and of YAML's aliases", async () => {
  const schemas = { A: ref('B'), B: ref('A'), List: { type: 'array', items: ref('List') } };
  const { markdown } = await referenceOf(returning({ properties: { a: ref('A'), list: ref('List') } }, schemas));
  expect(markdown).toContain('`list` (array of List)');
  const yaml =
    'openapi: 3.0.0\ninfo: {title: T}\ncomponents:\n  schemas:\n    Tree: &t {example: *t, properties: {twig: *t}}';
  expect((await referenceOf(yaml)).markdown).toContain('`twig`');
});

test('any value in any place of a document gives a reference, and its text stays text', async () => {
  const places: [Record<string, unknown>, string][] = [];
  const document = JSON.parse(JSON.stringify(parse(fixture('harbour.yaml'))));
  const gather = (node) =>
    Object.entries(node).forEach(([key, value]) => {
      if (key !== 'info') places.push([node, key]);
      if (value && typeof value === 'object') gather(value);
    });
  gather(document);
  const hostile = fc.constantFrom(
    '<img src=x onerror=alert(1)>',
    '[x](javascript:alert(1))',
    '</section><!--',
    { $ref: '#' },
    null,
  );
  await fc.assert(
    fc.asyncProperty(
      fc.constantFrom(...places),
      fc.oneof(hostile, fc.jsonValue({ maxDepth: 2 })),
      async ([node, key], value) => {
        const before = node[key];
        node[key] = value;
        const writing = referenceOf(document);
        node[key] = before;
        const { markdown } = await writing;
        expect(markdown).toMatch(/^# /);
        expect(markdown.replace(/^```[^]*?^```|`.*?`/gm, '')).not.toMatch(/(?<!\\)<img|(?<!\\)\]\(javascript:/);
      },
    ),
    { seed: 1, numRuns: 80 },
  );
});
