import type { ContentRules } from '../model.js';
import { pathGlob } from './path-glob.js';
import type { ContentOptions, PageOptions } from './schema.js';
import { optionsAt } from './sites.js';
import type { Action } from './steering.js';

export type RuleOptions = Pick<
  ContentOptions,
  'selector' | 'remove' | 'wholePage' | 'comments' | 'keepHidden' | 'noTemplate' | 'fields' | 'rules'
> &
  Pick<PageOptions, 'actions' | 'sites'>;

export type PageRules = ContentRules & { readonly actions?: readonly Action[] };

/** Gives each URL its overrides: the first matching rule, on top of its site's options and the general ones. */
export function contentRulesFor(options: RuleOptions): (url: string | undefined) => PageRules {
  return (url = '') => {
    const { selector, remove, wholePage, comments, keepHidden, noTemplate, fields, actions, rules } = optionsAt(
      url,
      options,
    );
    const general = { selector, remove, wholePage, comments, keepHidden, noTemplate, fields, actions };
    const place = rules?.length ? URL.parse(url) : null;
    const rule =
      place &&
      rules!.find(
        ({ host = '*', path = '/**' }) =>
          [place.hostname, place.host].some(pathGlob(host.toLowerCase())) && pathGlob(path)(place.pathname),
      );
    if (!rule) return general;
    const choice = rule.selector === undefined && rule.wholePage === undefined ? general : rule;
    return {
      selector: choice.selector,
      wholePage: choice.wholePage,
      comments: rule.comments ?? comments,
      keepHidden: rule.keepHidden ?? keepHidden,
      noTemplate: rule.noTemplate ?? noTemplate,
      remove: [...(remove ?? []), ...(rule.remove ?? [])],
      fields: rule.fields ? { ...fields, ...rule.fields } : fields,
      actions: rule.actions ?? actions,
    };
  };
}
