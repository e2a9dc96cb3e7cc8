export const STYLE = `
:root { color-scheme: light dark; --ink: light-dark(#1d2430, #e3e7ee); --soft: light-dark(#5b6575, #9aa4b5);
  --paper: light-dark(#fff, #171b22); --desk: light-dark(#f2f4f7, #0f1217); --line: light-dark(#d9dee6, #303744);
  --kept: light-dark(#1a7f45, #5fd08d); --dropped: light-dark(#b3352b, #ff9187); --wash: light-dark(#fdf0ee, #33201f); }
* { box-sizing: border-box; }
body { margin: 0; padding: 20px 24px; background: var(--desk); color: var(--ink); font: 14px/1.5 system-ui, sans-serif; }
code, pre { font: 12.5px/1.5 ui-monospace, Menlo, Consolas, monospace; }
pre { margin: 0; white-space: pre-wrap; overflow-wrap: anywhere; }
header { display: flex; flex-wrap: wrap; gap: 4px 20px; align-items: baseline; }
header h1 { flex: 1; margin: 0; font-size: 19px; overflow-wrap: anywhere; }
header a { margin-left: 12px; color: var(--soft); }
.facts, .selectors, section { background: var(--paper); border: 1px solid var(--line); border-radius: 8px; }
.facts { columns: 2 480px; margin: 12px 0; padding: 10px 16px; }
.facts > div { display: flex; padding: 2px 0; break-inside: avoid; }
.facts dt { flex: 0 0 125px; color: var(--soft); }
.facts dd { margin: 0; overflow-wrap: anywhere; }
.selectors { margin-bottom: 12px; padding: 8px 16px; }
.selectors table { width: 100%; border-collapse: collapse; }
.selectors :is(th, td) { padding: 2px 12px 2px 0; font-weight: normal; text-align: left; vertical-align: baseline; overflow-wrap: anywhere; }
.selectors :is(th, td:nth-child(4)) { white-space: nowrap; }
.selectors td:is(:nth-child(3), :nth-child(4)) { color: var(--soft); }
.selectors td:nth-child(3) { width: 25%; max-width: 0; overflow: hidden; white-space: nowrap; text-overflow: ellipsis; }
.selectors td:nth-child(2) { min-width: 120px; }
.command { font-size: 11.5px; user-select: all; }
main { display: grid; grid-template-columns: repeat(auto-fit, minmax(300px, 1fr)); gap: 12px; }
section { display: flex; flex-direction: column; height: calc(100vh - 40px); overflow: hidden; }
.bar { display: flex; flex: 0 0 38px; gap: 12px; align-items: center; padding: 0 14px; border-bottom: 1px solid var(--line); color: var(--soft); }
.bar h2 { flex: 1; margin: 0; color: var(--ink); font-size: 14px; }
.pane { flex: 1; padding: 14px; overflow: auto; }
.pane > img { display: block; width: 100%; }
.absent { color: var(--soft); }
.key-kept { color: var(--kept); }
.key-dropped { color: var(--dropped); }
#original:has(input:not(:checked)) [data-dropped] { display: none; }
.marked { overflow-wrap: break-word; }
.marked :is(h1, h2, h3, h4, h5, h6) { font-size: 1.1em; }
.marked :is(p, h1, h2, h3, h4, h5, h6, pre, table, ul, ol, dl) { margin: 8px 0; }
.marked :is(p, h1, h2, h3, h4, h5, h6, pre, table, ul, ol, dl):not([data-dropped], :is([data-dropped], li, dd, td) *) {
  padding-left: 8px; border-left: 3px solid var(--kept); }
.marked :is(ul, ol) { padding-left: 26px !important; }
.marked table { border-collapse: collapse; }
.marked :is(td, th) { padding: 2px 8px; border: 1px solid var(--line); text-align: left; }
.marked u + u { margin-left: 0.4em; }
[data-dropped] { background: var(--wash); color: var(--soft); }
[data-dropped]:not(span, u, b, i, em, strong, code) { margin: 8px 0; padding: 4px 8px; border-left: 3px solid var(--dropped); }
[data-dropped]::before { content: attr(data-dropped); margin-right: 6px; padding: 0 6px; border: 1px solid; border-radius: 9px;
  color: var(--dropped); font: 600 11px system-ui, sans-serif; white-space: nowrap; }
`;
