import { hash } from 'node:crypto';
import type { Conversion, Problem } from '../../model.js';
import { decoded } from '../../options/path-glob.js';
import type { Records } from '../../store/records.js';
import { originOf } from '../../url.js';
import type { Outcome, Task } from '../../visit/types.js';
import type { Scope } from '../discover/scope.js';
import type { Proposals } from '../review/proposals.js';

const MADE_UP_NAME = 'sitemill-no-such-page';
const REQUEST_ID = /\b(?=[a-f-]*\d)[\da-f-]{12,}\b/gi;

/** For each origin that answers 200 to anything, the title and text with which it does. */
type NotFoundViews = Record<string, { title?: string; digest: string; length: number } | undefined>;

export const isMadeUp = (url: string): boolean => url.endsWith(`/${MADE_UP_NAME}`);

/** Knows a site's "not found" page in any language, from its answer to one address that cannot exist. */
export class NotFound {
  private views: NotFoundViews;

  constructor(private readonly records: Records) {
    this.views = records.meta<NotFoundViews>('notFoundViews') ?? {};
  }

  /** Call once the start pages are stored. */
  async learn(
    { scope, starts, proposals }: { scope: Scope; starts: readonly string[]; proposals: Proposals },
    visit: (task: Task) => Promise<Outcome>,
  ): Promise<void> {
    const views: NotFoundViews = {};
    const startTexts = starts.flatMap((url) => [
      proposals.get(url)?.markdown,
      this.records.get(url)?.page && this.records.body(url).slice(0, -1),
    ]);
    for (const root of new Map(scope.roots.toReversed().map((folder) => [new URL(folder).origin, folder])).values()) {
      const outcome = await visit({ url: root + MADE_UP_NAME, purpose: 'page' });
      if (outcome.kind !== 'converted') continue;
      const { markdown, metadata } = outcome.conversion;
      const digest = digestOf(withoutAddress(markdown, outcome.task.url));
      // A server that shows its home page for everything, or one notice, has no such page to learn.
      const showsStart = starts.includes(outcome.url) || startTexts.some((text) => text && digestOf(text) === digest);
      if (!showsStart) views[new URL(root).origin] = { title: metadata.title, digest, length: markdown.length };
    }
    this.records.setMeta('notFoundViews', (this.views = views));
  }

  viewFor(url: string): NotFoundViews[string] {
    return this.views[originOf(url)];
  }

  problemOf(url: string, { markdown, metadata }: Conversion): Problem | undefined {
    const view = this.viewFor(url);
    if (!view || view.title !== metadata.title) return undefined;
    if (digestOf(markdown) !== view.digest && digestOf(withoutAddress(markdown, url)) !== view.digest) return undefined;
    return {
      kind: 'broken',
      reason: 'not-found-view',
      detail: 'it shows what the site shows for an address that does not exist',
    };
  }
}

/** Such a page may quote the address that was asked for. */
function withoutAddress(markdown: string, url: string): string {
  const { pathname, search } = new URL(url);
  const forms = [pathname + search, pathname, pathname.slice(1), /[^/]*(?=\/?$)/.exec(pathname)![0]].filter(Boolean);
  const text = markdown.replaceAll('\\', '');
  const quoted = forms.flatMap((form) => [form, decoded(form)]).find((form) => text.includes(form));
  return quoted ? text.replaceAll(quoted, '') : text;
}

function digestOf(markdown: string): string {
  return hash('sha1', markdown.replaceAll('\\', '').replace(REQUEST_ID, ''), 'base64');
}
