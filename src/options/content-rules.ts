import type { ContentRules } from '../model.js';
import { pathGlob } from './path-glob.js';
import type { PageOptions } from './schema.js';
import { optionsAt, picked } from './sites.js';
import type { Action } from './steering.js';

/** Each content rule, with what holds while it is not given. Stored digests depend on these values and their order. */
export const UNSET_RULES = {
  selector: undefined,
  remove: [],
  wholePage: false,
  comments: false,
  keepHidden: false,
  noTemplate: false,
  fields: undefined,
} satisfies Record<keyof ContentRules, unknown>;

/** What an entry of `rules` can give to its pages. */
export const PAGE_RULES = [...(Object.keys(UNSET_RULES) as (keyof ContentRules)[]), 'actions'] as const;

export type RuleOptions = Pick<PageOptions, (typeof PAGE_RULES)[number] | 'rules' | 'sites'>;

export type PageRules = ContentRules & { readonly actions?: readonly Action[] };

/** Gives each URL its overrides: the first matching rule, on top of its site's options and the general ones. */
export function contentRulesFor(options: RuleOptions): (url: string | undefined) => PageRules {
  return (url = '') => {
    const own = optionsAt(url, options);
    const general: PageRules = picked(own, PAGE_RULES);
    const address = own.rules?.length ? URL.parse(url) : null;
    const rule =
      address &&
      own.rules!.find(
        ({ host = '*', path = '/**' }) =>
          [address.hostname, address.host].some(pathGlob(host.toLowerCase())) && pathGlob(path)(address.pathname),
      );
    if (!rule) return general;
    const { selector, wholePage } = rule.selector === undefined && rule.wholePage === undefined ? general : rule;
    return {
      ...general,
      ...picked(rule, PAGE_RULES),
      selector,
      wholePage,
      remove: [...(general.remove ?? []), ...(rule.remove ?? [])],
      fields: rule.fields ? { ...general.fields, ...rule.fields } : general.fields,
    };
  };
}
