import { optionsAt, siteAt } from '../../options/sites.js';
import { quoted } from '../../shell.js';
import { pageUrl } from '../../url.js';
import type { DebugOptions } from './options.js';
import type { Part, Parts } from './parts.js';
import type { Subject } from './subject.js';

/** A part of the page, and the command that reverses what became of it. */
export interface Suggestion extends Part {
  readonly command: string;
}

export interface Suggestions {
  readonly content?: string;
  readonly kept: readonly Suggestion[];
  readonly dropped: readonly (Suggestion & { readonly reason: string })[];
}

/** @param exportFolder where the page's export is, or would be. */
export function suggestionsFor(
  parts: Parts,
  subject: Subject,
  options: DebugOptions,
  exportFolder: string,
): Suggestions {
  const target = subject.saved ? subject.name : exportFolder;
  const start = ['sitemill', subject.saved ? 'convert' : 'reconvert', target.replace(/^-/, './-')];
  const { sites = [] } = options;
  // What mends one site's page would break the others.
  const site = sites.length > 1 && !subject.saved ? siteAt(subject.url, sites) : undefined;
  if (site) start.push('--site', pageUrl(site.url)!);
  // A list of removals takes the place of the one that the export remembers, so those in force are named again.
  const commandFor = (selector: string | undefined, removed: readonly string[]): string => {
    const removals = [...new Set([...((site ?? options).remove ?? []), ...removed])].flatMap((one) => [
      '--remove',
      one,
    ]);
    return [...start, ...(selector ? ['--selector', selector] : []), ...removals].map(quoted).join(' ');
  };
  const dropped = parts.dropped.filter(({ reason }) => reason !== 'removed by a selector');
  return {
    content: parts.content,
    kept: parts.kept.map((part) => ({
      ...part,
      command: commandFor(optionsAt(subject.url, options).selector, [part.selector]),
    })),
    dropped: dropped.map(({ isInside, ...part }) => {
      // A selector keeps all that it matches, so the other parts inside the content have to be named.
      const others = dropped.filter((other) => other.isInside && other.selector !== part.selector);
      const selector = [parts.content, !(isInside && parts.content) && part.selector].filter(Boolean).join(', ');
      return {
        ...part,
        command: commandFor(
          selector,
          others.map((other) => other.selector),
        ),
      };
    }),
  };
}
