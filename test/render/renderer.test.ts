import { expect, test } from 'vitest';
import { serveSite } from '../support/site.js';
import { requestFor, startRenderer } from './support.js';

test('runs the scripts of a page without fetching it again', async () => {
  const site = await serveSite({ '/': `<main></main><script>document.querySelector('main').append(6 * 7)</script>` });
  const result = await startRenderer().render(await requestFor(site.url()));
  expect(result).toMatchObject({ kind: 'rendered', html: expect.stringContaining('<main>42</main>') });
  expect(site.hits('/')).toBe(1);
});
