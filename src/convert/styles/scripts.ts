import type { Element } from 'domhandler';
import { textOf } from '../html/walk.js';

/** Programs that count visitors. A tag manager is not among them, since it may load any other. */
const COUNTER =
  /google-analytics\.|\/gtag\/js|\b(?:matomo|piwik)\.js|\/\/plausible\.|\/metrika\/|\/hm\.js|cloudflareinsights|gc\.zgo\.at/;
/** How a counter is told of a visit. */
const COUNTING = /\bgtag\(|\b_paq\b/;
/** What code needs to show an element, or to bring in other code that does. */
const ACTING =
  /style|class|show|toggle|display|visib|hidden|attr|html|import|eval|write|append|remove|replace|\$|jquery/i;
const MAX_SNIPPET_LENGTH = 1500;

/** Whether a script is a visitor counter or the snippet that starts one, and so shows nothing. */
export function onlyCounts(script: Element): boolean {
  if (script.attribs.src) return COUNTER.test(script.attribs.src);
  const code = textOf(script);
  return code.length <= MAX_SNIPPET_LENGTH && (COUNTER.test(code) || COUNTING.test(code)) && !ACTING.test(code);
}

/** Whether it answers to what a reader does. */
export const hasHandler = ({ attribs }: Element): boolean =>
  Object.keys(attribs).some((name) => /^on(?!load|error)/.test(name));
