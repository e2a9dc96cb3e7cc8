import { expect, test } from 'vitest';
import { renderPlan } from '../../src/visit/render-plan.js';

const URL = 'https://example.com/docs/';
const ROUTE = `${URL}#/guide`;
const COMPLETE = { url: URL, isHtml: true, hasContent: true, scripts: ['/app.js'] };
const render = (reason: string) => ({ kind: 'render', reason });

test.each([
  [{ scripts: [] }, {}, 'render', { kind: 'static' }],
  [{ isHtml: false }, { render: 'always' }, undefined, { kind: 'static' }],
  [{ shell: 'it has no text' }, { render: 'never' }, undefined, { kind: 'static' }],
  [{ scripts: [] }, { waitFor: '#price' }, undefined, { kind: 'static' }],
  [{ refreshTo: `${URL}new` }, { render: 'always' }, undefined, { kind: 'client-redirect', to: `${URL}new` }],
  [{ refreshTo: URL, scripts: [] }, {}, undefined, { kind: 'static' }],
  [{ url: ROUTE, scripts: [] }, {}, undefined, { kind: 'client-redirect', to: URL }],
  [{ url: ROUTE }, { render: 'never' }, undefined, { kind: 'client-redirect', to: URL }],
  [{ url: ROUTE }, {}, undefined, render("the URL is an app's route")],
  [{ scripts: [] }, { render: 'always' }, undefined, render('--render always')],
  [{}, { waitFor: '#price' }, undefined, render('--wait-for')],
  [{ hasContent: false }, {}, undefined, render('an empty shell: it has no text')],
  [
    { shell: 'it asks for JavaScript', wall: 'login-wall' },
    {},
    undefined,
    render('an empty shell: it asks for JavaScript'),
  ],
  [{ wall: 'login-wall' }, {}, undefined, { kind: 'wall', wall: 'login-wall' }],
  [{ wall: 'bot-challenge' }, { render: 'always' }, undefined, { kind: 'wall', wall: 'bot-challenge' }],
  [{}, {}, undefined, { kind: 'ask-samples' }],
  [{}, {}, 'static', { kind: 'static' }],
  [{ mayLeave: true }, {}, 'static', { kind: 'compare', isBrowserNeeded: false }],
  [{}, {}, 'sample', { kind: 'compare', isBrowserNeeded: false }],
  [{}, {}, 'render', { kind: 'compare', isBrowserNeeded: true }],
] as const)('a page with %j under %j and the advice %s gets %j', (signals, options, advice, plan) => {
  expect(renderPlan({ ...COMPLETE, ...signals }, { render: 'auto', ...options }, advice)).toEqual(plan);
});
