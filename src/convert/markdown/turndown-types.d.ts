declare module 'turndown-plugin-gfm' {
  import type { Plugin } from 'turndown';
  export const tables: Plugin;
  export const taskListItems: Plugin;
}

declare module 'turndown/lib/turndown.browser.cjs.js' {
  export { default } from 'turndown';
}
