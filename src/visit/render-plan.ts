// Whether a page goes to the browser is decided here, and nowhere else.
import type { PageSignals } from '../model.js';
import type { PageOptions } from '../options/schema.js';
import { isRoute, withoutFragment } from '../url.js';
import type { RenderAdvice } from './types.js';

/** What the server's copy of a page shows. */
export interface SentSignals extends Omit<PageSignals, 'frames'> {
  readonly url: string;
  readonly isHtml: boolean;
  readonly hasContent: boolean;
  /** Why the user's actions or hook need it in the browser. */
  readonly steering?: string;
}

export type RenderPlan =
  | { readonly kind: 'static' }
  /** Only the browser can give the page. */
  | { readonly kind: 'render'; readonly reason: string }
  /** The server's copy stays unless the browser adds to it. Where the browser is needed, the page fails without it. */
  | { readonly kind: 'compare'; readonly isBrowserNeeded: boolean }
  /** The page looks complete, so plan again with the advice of the site's samples. */
  | { readonly kind: 'ask-samples' }
  | { readonly kind: 'wall'; readonly wall: NonNullable<PageSignals['wall']> }
  | { readonly kind: 'client-redirect'; readonly to: string };

export function renderPlan(
  { url, isHtml, hasContent, scripts, shell, wall, refreshTo, mayLeave, hasButtonPager, steering }: SentSignals,
  { render, waitFor }: Pick<PageOptions, 'render' | 'waitFor'>,
  advice?: RenderAdvice | 'static',
): RenderPlan {
  if (refreshTo && refreshTo !== url) return { kind: 'client-redirect', to: refreshTo };
  if (!isHtml) return { kind: 'static' };
  // An app's shell may hold a hidden sign-in form or error view, but a challenge is never run.
  if (wall === 'bot-challenge') return { kind: 'wall', wall };
  if (render === 'always') return { kind: 'render', reason: '--render always' };
  if (steering) return { kind: 'render', reason: steering };
  if ((scripts.length === 0 && !hasButtonPager) || render === 'never')
    return isRoute(url) ? { kind: 'client-redirect', to: withoutFragment(url) } : { kind: 'static' };
  if (isRoute(url)) return { kind: 'render', reason: "the URL is an app's route" };
  if (waitFor) return { kind: 'render', reason: '--wait-for' };
  if (shell || !hasContent) return { kind: 'render', reason: `an empty shell: ${shell ?? 'it has no text'}` };
  if (wall) return { kind: 'wall', wall };
  if (!advice) return { kind: 'ask-samples' };
  if (advice === 'static' && !mayLeave && !hasButtonPager) return { kind: 'static' };
  return { kind: 'compare', isBrowserNeeded: advice === 'render' };
}
