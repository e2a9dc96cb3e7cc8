import type { Page } from 'playwright';
import * as z from 'zod';
import type { Metadata } from '../model.js';
import { cssSelector } from './fields.js';

const selector = z.string('needs a selector; put one that starts with # in quotes').trim().min(1);

export const action = z.union(
  [
    z.strictObject({ click: selector }),
    z.strictObject({ select: selector, value: z.union([z.string(), z.number().transform(String)]) }),
    z.strictObject({ waitFor: selector }),
  ],
  'must be "click: CSS", "select: CSS" with "value: TEXT", or "waitFor: CSS"; put a selector that starts with # in quotes',
);

export type Action = z.output<typeof action>;

export const fieldSelectors = z.record(z.string().regex(/^\p{L}[\p{L}\p{M}\p{N}_ .-]*$/u), cssSelector, {
  error: ({ code }) =>
    code === 'invalid_key'
      ? "a field's name begins with a letter, and goes on with letters, digits, spaces, _ . or -"
      : 'must give each name a CSS selector, such as "version: .badge"',
});

/** A program's own code, run in its own process. One that throws fails only the page that it was called for. */
export interface Hooks {
  /** Asked before a URL is requested, unless that is a start URL. It can only narrow the scope. */
  readonly filterUrl?: (url: string) => boolean | Promise<boolean>;
  /** Sends every page to the browser, and is called there after `actions`, before the copy is taken. */
  readonly beforeCapture?: (page: Page, about: { readonly url: string }) => unknown;
  /** Gives the Markdown to store. It has no front matter. */
  readonly transform?: (
    markdown: string,
    about: { readonly url: string; readonly metadata: Metadata },
  ) => string | Promise<string>;
  /** Change it when `transform` gives other results though its own text is the same. */
  readonly transformVersion?: string | number;
}

const hook = <Name extends keyof Hooks>(): z.ZodOptional<z.ZodCustom<Hooks[Name], Hooks[Name]>> =>
  z.custom<Hooks[Name]>((value) => typeof value === 'function', 'must be a function').optional();

export const hookOptions = z.strictObject({
  filterUrl: hook<'filterUrl'>(),
  beforeCapture: hook<'beforeCapture'>(),
  transform: hook<'transform'>(),
  transformVersion: z.union([z.string(), z.number()]).optional(),
});

const HOOK_NAMES = ['filterUrl', 'beforeCapture', 'transform'] as const;

export function hookNamesIn(options: Hooks): string[] {
  return HOOK_NAMES.filter((name) => options[name]);
}
