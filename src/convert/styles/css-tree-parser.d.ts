// The parser alone, without the tables of CSS's grammar, has no published types.
declare module 'css-tree/parser' {
  export { parse as default } from 'css-tree';
}
