import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { reconvert } from '../../../src/index.js';
import { crawlSite, readExport } from '../../support/exports.js';
import { prose } from '../../support/prose.js';
import { article, serveSite } from '../../support/site.js';
import { scripted } from './support.js';

const get = (summary: string, schema = {}) => ({
  get: {
    summary,
    responses: { 200: { description: 'Hidden by the viewer', content: { 'application/json': { schema } } } },
  },
});
const API = {
  openapi: '3.0.3',
  info: { version: '1', title: 'Harbour API' },
  paths: { '/berths': get('List berths', { $ref: 'berth.yaml' }), '/boats': get('List boats') },
};
const JSON_TEXT = JSON.stringify(API);
const OVERVIEW = `add('<div><h2>Harbour API</h2><a href="#/berths">List berths</a> <a href="#/boats">List boats</a></div>')`;
const PATHS = `add('<div><button aria-expanded="false">/berths</button><button aria-expanded="false">/boats</button></div>')`;
const file = (type: string, body: string) => ({ headers: { 'content-type': type }, body });

test('writes a viewer from its document however that came, leaves other pages alone, and reconverts alike', async () => {
  const viewers = {
    '/fetched': scripted('<main></main>', `await (await fetch('/api.json')).json(); ${OVERVIEW}`),
    '/yaml': scripted('<main></main>', `await (await fetch('/api.yaml')).arrayBuffer(); ${PATHS}`),
    '/xhr': scripted(
      '<main></main>',
      `const x = new XMLHttpRequest(); x.open('GET', '/api.yaml'); x.onload = () => ${OVERVIEW}; x.send()`,
    ),
    '/literal': scripted('<main></main>', `JSON.stringify(${JSON_TEXT}); ${OVERVIEW}`),
    '/data': scripted(`<main></main><script type="application/json">${JSON_TEXT}</script>`, PATHS),
    '/attribute': scripted(`<main></main><x-api spec='${JSON_TEXT}'></x-api>`, PATHS),
    '/menu': scripted(
      '<select><option value="api.json">Harbour<option value="/tides.json">Tides<option value="/lost.json">Lost</select><main></main>',
      `await (await fetch('/api.json')).json(); ${OVERVIEW}`,
    ),
    '/own/text': scripted(
      `<main><h1>Developers</h1><p>Ask us for a key.</p></main>`,
      `await (await fetch('/api.json')).text(); ${OVERVIEW}`,
    ),
  };
  const load = `await (await fetch('/api.json')).json();`;
  const others = {
    '/operation': scripted(
      '<main></main>',
      `${load} add('<nav><h4>Harbour API</h4><a href="/operation">/berths</a><a href="/guide">/boats</a></nav><h1>List berths</h1><p>Call it once a day.')`,
    ),
    '/guide': scripted(
      '<main></main>',
      `${load} add(${JSON.stringify(`<h1>Harbour API</h1><p>${prose('one')}</p><p>/berths</p><p>${prose('two')}</p><p>/boats</p>`)})`,
    ),
  };
  const site = await serveSite({
    '/': article('Home', Object.keys({ ...viewers, ...others })),
    '/api.json': file('application/json', JSON_TEXT),
    '/api.yaml': file('application/octet-stream', stringify(API)),
    '/tides.json': file(
      'application/json',
      JSON.stringify({ ...API, info: { title: 'Tides' }, paths: { '/tides': get('List tides') } }),
    ),
    '/berth.yaml': file('text/yaml', 'properties:\n  depth: {type: number}'),
    ...viewers,
    ...others,
  });
  const result = await crawlSite(site.url());
  for (const path of Object.keys(viewers))
    expect(result.text(path), path).toMatch(
      /### `GET \/berths` List berths.*Hidden by the viewer.*`depth` \(number\)/s,
    );
  expect(result.text('/own/text')).toContain('# Developers\n\nAsk us for a key.');
  for (const path of Object.keys(others)) expect(result.text(path), path).not.toContain('Hidden by the viewer');
  expect(result.exported).toHaveLength(11);
  expect(result.text('/menu')).toContain('### `GET /tides` List tides');
  expect(result.row('/menu')?.quality).toMatchObject({
    partial: true,
    warnings: ["Only 2 of the 3 documents in the viewer's menu were read"],
  });

  site.close();
  await reconvert(result.out, { remove: ['h3'] });
  expect(readExport(result.out, site.origin).text('/yaml')).not.toContain('GET /berths');
  const before = result.rows.map((row) => row.content_digest);
  await reconvert(result.out, { resetRules: true });
  expect(readExport(result.out).rows.map((row) => row.content_digest)).toEqual(before);
});
