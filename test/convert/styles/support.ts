import { prose } from '../../support/prose.js';
import { converted } from '../support.js';

export const SCRIPT = '<script src="/app.js"></script>';

/** Converts an article that has `body` between two paragraphs, and gives the Markdown between them. */
export async function styled(css: string, body: string, head = '') {
  const html = `<!doctype html><title>Tea</title><style>${css}</style>${head}
    <main><h1>Tea</h1><p>${prose('tea')} Start.</p>${body}<p>End. ${prose('pots')}</p></main>`;
  const { markdown, quality } = await converted(html, { url: 'https://example.com/tea' });
  return { middle: /Start\.\n(.*)\nEnd\./s.exec(markdown)![1].trim(), quality };
}
