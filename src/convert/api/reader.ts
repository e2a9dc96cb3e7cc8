import { textOf } from '../html/walk.js';
import type { Evidence, Reading } from '../kinds/reading.js';
import { REFERENCE_ATTRIBUTE } from './embedded.js';

/** All of a reference that was written from its document is content. */
export function readApiReference({ page }: Evidence): Reading | undefined {
  const keeps = page.all('section').filter(({ attribs }) => REFERENCE_ATTRIBUTE in attribs);
  if (keeps.length === 0) return undefined;
  // A viewer's page is often titled with the viewer's name.
  const [heading] = page.all('h1');
  const isApiTitle = heading && heading.parent === keeps[0];
  return { kind: 'documentation', keeps, metadata: isApiTitle ? { title: textOf(heading) } : undefined };
}
