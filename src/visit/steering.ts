// How the user's actions and hooks bear on one visit.
import { missedAction } from '../convert/misses.js';
import { until } from '../deadline.js';
import { messageOf } from '../errors.js';
import type { Problem } from '../model.js';
import { optionsAt, siteAt } from '../options/sites.js';
import type { VisitContext } from './context.js';
import type { RenderRequest } from './render/index.js';
import type { SourceOutcome } from './tasks.js';
import type { Outcome } from './types.js';

/** Why the page has to go to the browser, if the user steers it there. */
export function steeringOf(url: string, context: Pick<VisitContext, 'options' | 'rulesFor'>): string | undefined {
  if (context.options.render === 'never') return undefined;
  if (context.rulesFor(url).actions?.length) return 'it has actions';
  return context.options.beforeCapture && 'the beforeCapture hook';
}

/** What is done in the browser once the page has loaded. */
export function steerFor(url: string, context: VisitContext): RenderRequest['steer'] {
  if (!steeringOf(url, context)) return undefined;
  return async (stage) => {
    const { performActions } = await import('./render/actions.js');
    const warnings = await performActions(context.rulesFor(url).actions ?? [], stage);
    await context.options.beforeCapture?.(stage.page, { url });
    await stage.settle();
    return warnings;
  };
}

export function hookFailure(name: string, error: unknown): Problem {
  return { kind: 'failed', reason: 'hook-failed', detail: `the ${name} hook failed: ${messageOf(error)}` };
}

/** Makes a visit with the options of its URL's site, and with the hooks. A page that a hook fails still gives its links. */
export async function steered<Made extends Outcome | SourceOutcome>(
  url: string,
  general: VisitContext,
  make: (context: VisitContext) => Promise<Made>,
): Promise<Made> {
  let failure: Problem | undefined;
  const { sites, beforeCapture } = general.options;
  const options = { ...optionsAt(url, general.options) };
  options.beforeCapture &&= (...given) =>
    inTime(() => beforeCapture!(...given), HOOK_SHARE, general).catch(
      (error: unknown) => (failure = hookFailure('beforeCapture', error)),
    );
  // Where a site's start URL leads to another host, the site does not know that host yet.
  const rulesFor: VisitContext['rulesFor'] = (page) =>
    general.rulesFor(siteAt(url, sites) && !siteAt(page, sites) ? url : page);
  const context = { ...general, options, rulesFor };
  const made: Outcome | SourceOutcome = await make(context);
  if (made.kind !== 'converted') return { ...made, ...failure } as Made;

  let { markdown, quality } = made.conversion;
  const [unperformed] = (options.render === 'never' && rulesFor(made.url).actions) || [];
  if (unperformed) {
    const { message } = missedAction(unperformed, 'needs the browser, and --render never left it undone');
    quality = { ...quality, warnings: [...quality.warnings, message] };
  }
  try {
    if (options.transform && !failure) markdown = await transformed(made, context);
  } catch (error) {
    general.signal.throwIfAborted();
    failure = hookFailure('transform', error);
  }
  if (!failure) return { ...made, conversion: { ...made.conversion, markdown, quality } } as Made;
  const { conversion, source, ...rest } = made;
  return { ...rest, ...failure, links: conversion.links } as unknown as Made;
}

/** Of a page's time. A hook that outlasts it is named as the cause, before the page's own deadline comes. */
const HOOK_SHARE = 0.7;

async function transformed(
  { url, conversion: { markdown, metadata } }: (Outcome | SourceOutcome) & { kind: 'converted' },
  context: VisitContext,
): Promise<string> {
  const about = { url, metadata: structuredClone(metadata) };
  const result = await inTime(() => context.options.transform!(markdown, about), 1, context);
  if (typeof result !== 'string') throw new Error('it has to return the Markdown as a string');
  return Buffer.from(result.trimEnd()).toString();
}

async function inTime(hook: () => unknown, share: number, { options, signal }: VisitContext): Promise<unknown> {
  const late = new AbortController();
  const timer = setTimeout(
    () => late.abort(new Error('it did not end in time; raise the option "timeout"')),
    options.timeout * 1000 * share,
  );
  try {
    return await until(signal, until(late.signal, Promise.resolve().then(hook)));
  } finally {
    clearTimeout(timer);
  }
}
