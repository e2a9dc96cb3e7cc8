import { target } from './escape.js';
import type { Rule } from './rule.js';

const AUTOLINK = /^https?:\/\/[^\s<>`\\|]+$/;

export const link: Rule = {
  names: ['A'],
  write(content, { details: { url = '', title }, childNodes: [only, second] }) {
    const showsItsUrl = !title && !second && only?.is('TEXT') && only.text === url;
    return showsItsUrl && AUTOLINK.test(url) && !/%|&#?\w+;|xn--/.test(url)
      ? `<${url}>`
      : `[${content}]${target(url, title)}`;
  },
};
