import { findAll } from './tree.js';

/**
 * An app that shows its route in a frame may link to the bare frame, to open it in a tab of its own.
 * That is the page itself once more, so the link is taken away.
 */
export function unlinkBareFrame(frame: Element): void {
  const shown = URL.parse((frame as HTMLIFrameElement).contentDocument?.URL ?? '');
  if (!shown?.search || shown.pathname === location.pathname) return;
  const route = [...new URLSearchParams(location.search).values()].flatMap((value) => value.split('/'));
  for (const link of findAll('a[href*="?"]') as HTMLAnchorElement[]) {
    if (link.origin !== shown.origin || link.pathname !== shown.pathname) continue;
    const query = [...new URLSearchParams(link.search)].filter(([, value]) => value !== '');
    const isSame = query.every(([name, value]) => shown.searchParams.get(name) === value);
    if (isSame && query.some(([, value]) => route.includes(value))) link.removeAttribute('href');
  }
}
