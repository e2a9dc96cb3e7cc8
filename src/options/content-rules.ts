import type { ContentRules } from '../model.js';
import { pathGlob } from './path-glob.js';
import type { ContentOptions } from './schema.js';

export type RuleOptions = Pick<ContentOptions, 'selector' | 'remove' | 'wholePage' | 'comments' | 'rules'>;

/** Gives each URL its overrides: the first matching rule, on top of the general options. */
export function contentRulesFor(options: RuleOptions): (url: string | undefined) => ContentRules {
  const { selector, remove, wholePage, comments } = options;
  const general: ContentRules = { selector, remove, wholePage, comments };
  const rules = (options.rules ?? []).map((rule) => ({
    ...rule,
    matchesHost: pathGlob(rule.host?.toLowerCase() ?? '*'),
    matchesPath: pathGlob(rule.path ?? '/**'),
  }));
  return (url) => {
    const place = url === undefined || rules.length === 0 ? null : URL.parse(url);
    const rule =
      place &&
      rules.find(
        ({ matchesHost, matchesPath }) =>
          (matchesHost(place.hostname) || matchesHost(place.host)) && matchesPath(place.pathname),
      );
    if (!rule) return general;
    const { selector, wholePage } = rule.selector === undefined && rule.wholePage === undefined ? general : rule;
    return { selector, wholePage, comments, remove: [...(general.remove ?? []), ...(rule.remove ?? [])] };
  };
}
